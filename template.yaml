AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: SkyMarshal, checked and priced recovery plans for airline disruptions

# Each MaxValue stays under the TimeoutSeconds of the matching task in the state machine.
# The defaults fit a new account, which allows 3,008 MB for a function and 10 executions at once.
Parameters:
  SafetyTimeout:
    Description: Seconds that a safety agent has for each phase
    Type: Number
    Default: 60
    MinValue: 5
    MaxValue: 300
  BusinessTimeout:
    Description: Seconds that a business agent has for each phase
    Type: Number
    Default: 45
    MinValue: 5
    MaxValue: 300
  ArbitratorTimeout:
    Description: Seconds that the arbitrator has
    Type: Number
    Default: 90
    MinValue: 5
    MaxValue: 300
  ApprovalTimeout:
    Description: Seconds that a case waits for approval before it expires
    Type: Number
    Default: 3600
    MinValue: 60
    MaxValue: 86400
  ConcurrentCases:
    Description: Cases that are worked on at once, with up to seven executions each; the others wait their turn
    Type: Number
    Default: 1
    MinValue: 1
    MaxValue: 100
  ConcurrentTickets:
    Description: Passengers' messages and notices that are worked on at once, with one execution each
    Type: Number
    Default: 2
    MinValue: 1
    MaxValue: 200
  RequestRate:
    Description: Requests a second that the gateway lets through
    Type: Number
    Default: 100
    MinValue: 1
  RequestBurst:
    Description: Requests that the gateway lets through at once
    Type: Number
    Default: 400
    MinValue: 50
  NoticeEmail:
    Description: An address for escalations, deadlines and alarms; none if empty
    Type: String
    Default: ""
    AllowedPattern: "|[^@ ]+@[^@ ]+"
  RetentionDays:
    Description: Days until the names and words in a case are erased
    Type: Number
    Default: 90
    MinValue: 1
    MaxValue: 3650
  LogDays:
    Description: Days that logs are kept
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 3653]
  ApiMemory:
    Description: Megabytes for the api function, which loads networks and checks each approval
    Type: Number
    Default: 3008
    MinValue: 1024
    MaxValue: 10240
  SolverMemory:
    Description: Megabytes for the solver; Lambda gives one vCPU for each 1,769
    Type: Number
    Default: 3008
    MinValue: 1024
    MaxValue: 10240
  Models:
    Description: The provider of language models
    Type: String
    Default: bedrock
    AllowedValues: [bedrock, openai, none]
  ModelGeography:
    Description: Where Bedrock may run a request; global, or one geography such as us or eu
    Type: String
    Default: global
    AllowedPattern: "[a-z-]+"
  ModelIds:
    Description: The Bedrock models that the functions may call, without the geography
    Type: CommaDelimitedList
    Default: "anthropic.claude-sonnet-4-6,anthropic.claude-haiku-4-5-20251001-v1:0,amazon.nova-2-lite-v1:0,\
      anthropic.claude-sonnet-4-5-20250929-v1:0,anthropic.claude-opus-4-5-20251101-v1:0"
  EmbeddingModelId:
    Description: The Bedrock model that search may call for embeddings, in this Region
    Type: String
    Default: amazon.titan-embed-text-v2:0
    AllowedPattern: "[a-z0-9.:-]+"
  EncoderLayer:
    Description: The ARN of a layer with the local encoder in its folder encoder, for triage and the api; none if empty
    Type: String
    Default: ""
    AllowedPattern: "|arn:[a-z-]+:lambda:[a-z0-9-]+:[0-9]{12}:layer:[A-Za-z0-9_-]+:[0-9]+"
  ModelSettings:
    Description: The text of a models file, with only what differs from the built-in one
    Type: String
    Default: ""
    MaxLength: 3000
  ModelEndpoint:
    Description: The base URL of the OpenAI-compatible server, or a private endpoint for Bedrock
    Type: String
    Default: ""
  OpenAiKey:
    Description: The key of the OpenAI-compatible server, if it needs one
    Type: String
    Default: ""
    NoEcho: true
  ModelSubnetIds:
    Description: Subnets, with commas between, from which to reach a ModelEndpoint in a VPC; no VPC if empty
    Type: String
    Default: ""
    AllowedPattern: "|subnet-[0-9a-f]+(,subnet-[0-9a-f]+)*"
  ModelSecurityGroupIds:
    Description: Security groups, with commas between, of the functions in those subnets
    Type: String
    Default: ""
    AllowedPattern: "|sg-[0-9a-f]+(,sg-[0-9a-f]+)*"

Rules:
  SubnetsAndGroupsGoTogether:
    Assertions:
      - AssertDescription: Give both ModelSubnetIds and ModelSecurityGroupIds, or neither
        Assert: !Or
          - !And [!Equals [!Ref ModelSubnetIds, ""], !Equals [!Ref ModelSecurityGroupIds, ""]]
          - !And [!Not [!Equals [!Ref ModelSubnetIds, ""]], !Not [!Equals [!Ref ModelSecurityGroupIds, ""]]]

Conditions:
  ModelsInVpc: !And [!Not [!Equals [!Ref ModelSubnetIds, ""]], !Not [!Equals [!Ref ModelSecurityGroupIds, ""]]]
  UsesBedrock: !Equals [!Ref Models, bedrock]
  HasModelEndpoint: !Not [!Equals [!Ref ModelEndpoint, ""]]
  HasEncoder: !Not [!Equals [!Ref EncoderLayer, ""]]
  HasNoticeEmail: !Not [!Equals [!Ref NoticeEmail, ""]]

Globals:
  Function:
    Runtime: provided.al2023
    Handler: bootstrap
    MemorySize: 1024
    Timeout: 30
    Tracing: Active
    LoggingConfig: { LogGroup: !Ref Logs, LogFormat: JSON }
    Environment:
      Variables:
        TABLE_NAME: !Ref Table
        CONCURRENT_TICKETS: !Ref ConcurrentTickets
        SKYMARSHAL_STACK: !Ref AWS::StackName
        SKYMARSHAL_MODELS: !Ref Models
        SKYMARSHAL_GEOGRAPHY: !Ref ModelGeography
        SKYMARSHAL_MODEL_SETTINGS: !Ref ModelSettings
        OPENAI_BASE_URL: !Ref ModelEndpoint
        AWS_ENDPOINT_URL_BEDROCK_RUNTIME: !If [HasModelEndpoint, !Ref ModelEndpoint, !Ref AWS::NoValue]

Resources:
  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      SSESpecification: { SSEEnabled: true }
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true }
      AttributeDefinitions:
        - { AttributeName: pk, AttributeType: S }
        - { AttributeName: sk, AttributeType: S }
      KeySchema:
        - { AttributeName: pk, KeyType: HASH }
        - { AttributeName: sk, KeyType: RANGE }
      TimeToLiveSpecification: { AttributeName: expires, Enabled: true }

  # One group for all the functions, so that one search by correlation id finds a whole run.
  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogDays

  # SAM gives each function a role of its own. What several need is a policy here, of which IAM lets a role have ten,
  # up to three of them AWS's own. IAM tells partitions apart but not the items in one, and one statement must cover
  # all the keys of a batch or a transaction.

  CaseAccess:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action:
              - dynamodb:GetItem
              - dynamodb:BatchGetItem
              - dynamodb:PutItem
              - dynamodb:BatchWriteItem
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["case#*"]

  GetAccess:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["case#*", "network*"]
          - Effect: Allow
            Action: [dynamodb:Query]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["network#log#*", "network#checkpoints"]

  QueryAccess:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:Query]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["case#*"]

  NetworkAccess:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["network*"]
          - Effect: Allow
            Action: [dynamodb:Query]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["network#log#*", "network#checkpoints"]

  # With no right to reserve its cost, a function asks no model.
  BudgetAccess:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:UpdateItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["budget#*"]
          # SAM gives each of these functions the right to manage network interfaces, with or without a VPC.
          # That is for Lambda to use, and not the function's code.
          - Effect: Deny
            Action: [ec2:*]
            Resource: "*"
            Condition:
              ArnLike:
                lambda:SourceFunctionArn: !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:*

  # To route a request, and to record what it took.
  MeasureAccess:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:BatchGetItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["effort#controls", "effort#tallies"]
          - Effect: Allow
            Action: [dynamodb:PutItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["effort#samples#*", "effort#trial#*"]
          - Effect: Allow
            Action: [dynamodb:UpdateItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["effort#tallies"]

  # The shared answers, and the passages' vectors.
  SearchAccess:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:PutItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["cache#*"]
          - Effect: Allow
            Action: [dynamodb:BatchGetItem, dynamodb:BatchWriteItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["knowledge#*"]
          - !If
            - UsesBedrock
            - Effect: Allow
              Action: [bedrock:InvokeModel]
              Resource:
                - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}::foundation-model/${EmbeddingModelId}
                - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:project/default
            - !Ref AWS::NoValue

  # To add a turn to a ticket and start it. It puts nothing in the desk's outbox.
  TicketAccess:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["ticket#*", "desk#latest"]
          - Effect: Allow
            Action: [dynamodb:PutItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["ticket#*", "desk#all", "desk#running", "desk#queue", "room#kept"]
          - Effect: Allow
            Action: [dynamodb:DeleteItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["desk#running", "desk#queue"]
          - Effect: Allow
            Action: [dynamodb:Query]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["desk#running"]
          - Effect: Allow
            Action: [states:StartExecution]
            Resource: !Ref Desk

  # To read a question, and to keep what is found out about it.
  AnalysisAccess:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:BatchGetItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["question#*", "analysis#*#parts*"]
          - Effect: Allow
            Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:PutItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["analysis#*"]
          - Effect: Allow
            Action: [dynamodb:BatchWriteItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["analysis#*#parts*"]

  StartAccess:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [states:StartExecution]
            Resource: !Ref Recovery

  ModelAccess:
    Type: AWS::IAM::ManagedPolicy
    Condition: UsesBedrock
    Properties:
      Roles:
        - !Ref ApiFunctionRole
        - !Ref CoordinatorFunctionRole
        - !Ref ArbitratorFunctionRole
        - !Ref CrewComplianceFunctionRole
        - !Ref MaintenanceFunctionRole
        - !Ref RegulatoryFunctionRole
        - !Ref NetworkFunctionRole
        - !Ref GuestExperienceFunctionRole
        - !Ref CargoFunctionRole
        - !Ref FinanceFunctionRole
        - !Ref TriageFunctionRole
        - !Ref ResponseFunctionRole
        - !Ref ValidationFunctionRole
        - !Ref ClarifierFunctionRole
        - !Ref PlannerFunctionRole
        - !Ref FormatterFunctionRole
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # A call needs its profile, the project and its model, so the list of models below limits all three.
          - Effect: Allow
            Action: [bedrock:InvokeModel]
            Resource:
              - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/${ModelGeography}.*
              - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:project/default
          # Each model in whichever Region the profile picks, and with no Region, as a global profile is checked.
          - Effect: Allow
            Action: [bedrock:InvokeModel]
            Resource: !Split
              - ","
              - !Sub
                - arn:aws:bedrock:*::foundation-model/${InRegions},arn:aws:bedrock:::foundation-model/${Regionless}
                - InRegions: !Join [",arn:aws:bedrock:*::foundation-model/", !Ref ModelIds]
                  Regionless: !Join [",arn:aws:bedrock:::foundation-model/", !Ref ModelIds]
            Condition:
              StringLike:
                bedrock:InferenceProfileArn: !Sub
                  arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/${ModelGeography}.*

  # The HTTP way in

  UserPool:
    Type: AWS::Cognito::UserPool
    Properties:
      AdminCreateUserConfig:
        AllowAdminCreateUserOnly: true

  UserPoolClient:
    Type: AWS::Cognito::UserPoolClient
    Properties:
      UserPoolId: !Ref UserPool
      ExplicitAuthFlows: [ALLOW_USER_PASSWORD_AUTH, ALLOW_REFRESH_TOKEN_AUTH]
      PreventUserExistenceErrors: ENABLED

  ViewerGroup:
    Type: AWS::Cognito::UserPoolGroup
    Properties: { UserPoolId: !Ref UserPool, GroupName: viewer, Description: Reads }

  ReporterGroup:
    Type: AWS::Cognito::UserPoolGroup
    Properties: { UserPoolId: !Ref UserPool, GroupName: reporter, Description: Also reports and clarifies }

  ControllerGroup:
    Type: AWS::Cognito::UserPoolGroup
    Properties: { UserPoolId: !Ref UserPool, GroupName: controller, Description: Also decides }

  AdminGroup:
    Type: AWS::Cognito::UserPoolGroup
    Properties: { UserPoolId: !Ref UserPool, GroupName: admin, Description: Also replaces the network and erases }

  DeskGroup:
    Type: AWS::Cognito::UserPoolGroup
    Properties: { UserPoolId: !Ref UserPool, GroupName: desk, Description: "Reads, and decides passengers' tickets" }

  SignInDomain:
    Type: AWS::Cognito::UserPoolDomain
    Properties:
      UserPoolId: !Ref UserPool
      # It must be unique in the Region, as the last part of a stack's id is.
      Domain: !Join ["-", [skymarshal, !Select [2, !Split ["/", !Ref AWS::StackId]]]]

  ConsoleClient:
    Type: AWS::Cognito::UserPoolClient
    Properties:
      UserPoolId: !Ref UserPool
      AllowedOAuthFlowsUserPoolClient: true
      AllowedOAuthFlows: [code]
      AllowedOAuthScopes: [openid]
      SupportedIdentityProviders: [COGNITO]
      CallbackURLs: [!Sub "https://${Gateway}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live/"]
      LogoutURLs: [!Sub "https://${Gateway}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live/"]
      ExplicitAuthFlows: [ALLOW_USER_SRP_AUTH, ALLOW_REFRESH_TOKEN_AUTH]
      PreventUserExistenceErrors: ENABLED
      # A long shift.
      RefreshTokenValidity: 16
      TokenValidityUnits: { RefreshToken: hours }

  Gateway:
    Type: AWS::Serverless::Api
    Properties:
      StageName: live
      # Without a version, SAM also creates a stage named Stage.
      OpenApiVersion: 3.0.1
      EndpointConfiguration:
        Type: REGIONAL
      TracingEnabled: true
      # Every type, since any answer may be compressed.
      BinaryMediaTypes: ["*/*"]
      MethodSettings:
        - HttpMethod: "*"
          ResourcePath: "/*"
          ThrottlingRateLimit: !Ref RequestRate
          ThrottlingBurstLimit: !Ref RequestBurst
      # Nothing reads it. It holds the stage back until the function exists.
      Variables: { after: !Ref ApiFunction }
      # The function needs the console's client, whose callback needs this API's id. So the API cannot refer to the
      # function, as SAM's events would have it do, and calls it by name.
      DefinitionBody:
        openapi: 3.0.1
        info: { title: !Ref AWS::StackName, version: "1.0" }
        paths:
          /:
            get:
              x-amazon-apigateway-integration: &function
                type: aws_proxy
                httpMethod: POST
                uri: !Sub "arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/\
                  arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-api\
                  /invocations"
          /console/{file+}:
            get: { x-amazon-apigateway-integration: *function }
          /v1/{route+}:
            get: &guarded { x-amazon-apigateway-integration: *function, security: [{ Cognito: [] }] }
            post: *guarded
            put: *guarded
            patch: *guarded
            delete: *guarded
        components:
          securitySchemes:
            Cognito:
              type: apiKey
              in: header
              name: Authorization
              x-amazon-apigateway-authtype: cognito_user_pools
              x-amazon-apigateway-authorizer:
                type: cognito_user_pools
                providerARNs: [!GetAtt UserPool.Arn]
      GatewayResponses:
        UNAUTHORIZED:
          StatusCode: 401
          ResponseParameters:
            Headers:
              Content-Type: "'application/problem+json'"
              WWW-Authenticate: "'Bearer'"
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": "Unauthorized", "status": 401,
              "detail": "Send a current ID token as a bearer token."}
        # The gateway's name for a path or a method that it does not have.
        MISSING_AUTHENTICATION_TOKEN:
          StatusCode: 404
          ResponseParameters: &problem
            Headers:
              Content-Type: "'application/problem+json'"
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": "Not Found", "status": 404,
              "detail": "GET /v1/openapi.json lists the routes."}
        THROTTLED:
          StatusCode: 429
          ResponseParameters: *problem
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": "Too Many Requests", "status": 429,
              "detail": "Send the same request again shortly."}
        INTEGRATION_TIMEOUT:
          StatusCode: 504
          ResponseParameters: *problem
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": "Gateway Timeout", "status": 504,
              "detail": "The request may have been carried out. Look before you send it again."}
        # These two keep each refusal's own status, which a template cannot read.
        DEFAULT_4XX:
          ResponseParameters: *problem
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": $context.error.messageString,
              "detail": "The gateway refused the request."}
        DEFAULT_5XX:
          ResponseParameters: *problem
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": $context.error.messageString,
              "detail": "The service's log has the cause."}

  ApiFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-api
      CodeUri: functions/api
      MemorySize: !Ref ApiMemory
      # API Gateway gives up after 29 seconds.
      Timeout: 28
      Environment:
        Variables:
          STATE_MACHINE_ARN: !Ref Recovery
          DESK_MACHINE_ARN: !Ref Desk
          QUESTION_MACHINE_ARN: !Ref Question
          UPLOAD_BUCKET: !Ref UploadBucket
          COGNITO_DOMAIN: !Sub https://${SignInDomain}.auth.${AWS::Region}.amazoncognito.com
          COGNITO_CLIENT_ID: !Ref ConsoleClient
          OPENAI_API_KEY: !Ref OpenAiKey
          SKYMARSHAL_ENCODER: &encoder !If [HasEncoder, /opt/encoder, ""]
      Layers: &layers !If [HasEncoder, [!Ref EncoderLayer], !Ref AWS::NoValue]
      # For each function that calls a model.
      VpcConfig: &vpc !If
        - ModelsInVpc
        - SubnetIds: !Split [",", !Ref ModelSubnetIds]
          SecurityGroupIds: !Split [",", !Ref ModelSecurityGroupIds]
        - !Ref AWS::NoValue
      Policies:
        - !Ref CaseAccess
        - !Ref GetAccess
        - !Ref BudgetAccess
        - !Ref MeasureAccess
        - !Ref SearchAccess
        - !Ref TicketAccess
        - Statement:
            # Cases and the network
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#case-*", "room#outbox", "room#handover"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#*#parts*", "room#closed"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["case#*", "room#case-*", "room#open", "room#all", "room#standing", "room#outbox", "room#network",
                     "room#handover"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["case#*", "room#case-*", "room#open", "room#all", "room#closed", "room#kept", "room#outbox",
                     "room#standing", "network#*", "room#network", "room#handover", "desk#recoveries"]
            - Effect: Allow
              Action: [dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["network#*#parts*", "room#standing#parts*", "room#outbox#parts*", "room#network#parts*",
                     "desk#recoveries#parts*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["case#*#parts*", "room#open", "room#standing", "room#outbox*"]
            # The controls, which no other function may write
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["effort#controls"]
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["effort#samples#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["effort#samples#*", "effort#trial#*", "cache#*"]
            # Tickets
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["desk#all", "desk#queue", "desk#staff", "desk#actions"]
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["desk#paid", "desk#told"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["ticket#*", "desk#all", "desk#running", "desk#queue", "desk#actions", "desk#paid", "desk#staff", "network#log#*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["desk#running", "desk#queue", "desk#latest", "desk#told", "desk#staff", "desk#actions"]
            - Effect: Allow
              Action: [dynamodb:Query, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["ticket#*", "desk-*#*", "desk#outbox"]
            # Questions
            - Effect: Allow
              Action: [dynamodb:PutItem, dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["question#*"]
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["question#*", "analysis#*", "session#*"]
            - Effect: Allow
              Action: [states:StartExecution]
              Resource: [!Ref Recovery, !Ref Question]
            # This action takes no resource. The token is what limits it.
            - Effect: Allow
              Action: [states:SendTaskSuccess]
              Resource: "*"
            - Effect: Allow
              Action: [s3:PutObject, s3:GetObject]
              Resource: !Sub ${UploadBucket.Arn}/uploads/*

  ApiPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref ApiFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Gateway}/live/*

  UploadBucket:
    Type: AWS::S3::Bucket
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ ServerSideEncryptionByDefault: { SSEAlgorithm: AES256 } }]
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      LifecycleConfiguration:
        Rules: [{ Status: Enabled, Prefix: uploads/, ExpirationInDays: 1 }]

  UploadBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref UploadBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: [s3:*]
            Resource: [!GetAtt UploadBucket.Arn, !Sub "${UploadBucket.Arn}/*"]
            Condition:
              Bool: { aws:SecureTransport: "false" }

  # The queue way in

  Queue:
    Type: AWS::SQS::Queue
    Properties:
      # Six times the function's timeout, as Lambda advises.
      VisibilityTimeout: 180
      SqsManagedSseEnabled: true
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        maxReceiveCount: 5

  DeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  IntakeFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/intake
      Environment:
        Variables:
          STATE_MACHINE_ARN: !Ref Recovery
          DESK_MACHINE_ARN: !Ref Desk
      Policies:
        - !Ref NetworkAccess
        - !Ref StartAccess
        - !Ref TicketAccess
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["case#*", "room#case-*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["case#*", "room#standing#parts*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#standing"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["case#*", "room#case-*", "room#open", "room#all", "room#kept", "room#standing", "network#log#*"]
            - Effect: Allow
              Action: [dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["case#*#parts*", "room#standing#parts*", "network#log#*#parts*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#standing"]
            # A passenger's choice of flight
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["desk#paid"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["ticket#*", "desk#all", "desk#running", "desk#queue", "desk#actions", "desk#paid", "network#log#*"]
            # To end the run that news has overtaken. A task token has no ARN.
            - Effect: Allow
              Action: [states:SendTaskSuccess]
              Resource: "*"
            - Effect: Allow
              Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
              Resource: !GetAtt Queue.Arn

  # Not a SAM event, which would let the function read every queue in the account.
  IntakeSource:
    Type: AWS::Lambda::EventSourceMapping
    Properties:
      EventSourceArn: !GetAtt Queue.Arn
      FunctionName: !Ref IntakeFunction
      BatchSize: 10
      # The least that Lambda takes. Unbounded, a burst would use every execution that the account has.
      ScalingConfig: { MaximumConcurrency: 2 }
      FunctionResponseTypes: [ReportBatchItemFailures]

  # The recovery

  Recovery:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: statemachine/recovery.asl.json
      Tracing: { Enabled: true }
      DefinitionSubstitutions:
        ApprovalTimeout: !Ref ApprovalTimeout
        ConcurrentCases: !Ref ConcurrentCases
        # By name, because the dispatcher needs this machine's ARN.
        DispatcherFunction: &dispatcher
          !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${AWS::StackName}-dispatcher
        CoordinatorFunction: !GetAtt CoordinatorFunction.Arn
        ClassifierFunction: !GetAtt ClassifierFunction.Arn
        SolverFunction: !GetAtt SolverFunction.Arn
        ArbitratorFunction: !GetAtt ArbitratorFunction.Arn
        CrewComplianceFunction: !GetAtt CrewComplianceFunction.Arn
        MaintenanceFunction: !GetAtt MaintenanceFunction.Arn
        RegulatoryFunction: !GetAtt RegulatoryFunction.Arn
        NetworkFunction: !GetAtt NetworkFunction.Arn
        GuestExperienceFunction: !GetAtt GuestExperienceFunction.Arn
        CargoFunction: !GetAtt CargoFunction.Arn
        FinanceFunction: !GetAtt FinanceFunction.Arn
      Policies:
        - Statement:
            - Effect: Allow
              Action: [lambda:InvokeFunction]
              Resource:
                - *dispatcher
                - !GetAtt CoordinatorFunction.Arn
                - !GetAtt ClassifierFunction.Arn
                - !GetAtt SolverFunction.Arn
                - !GetAtt ArbitratorFunction.Arn
                - !GetAtt CrewComplianceFunction.Arn
                - !GetAtt MaintenanceFunction.Arn
                - !GetAtt RegulatoryFunction.Arn
                - !GetAtt NetworkFunction.Arn
                - !GetAtt GuestExperienceFunction.Arn
                - !GetAtt CargoFunction.Arn
                - !GetAtt FinanceFunction.Arn

  CoordinatorFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/coordinator
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      Policies:
        - !Ref CaseAccess
        - !Ref GetAccess
        - !Ref BudgetAccess
        - !Ref MeasureAccess
        - !Ref SearchAccess
        - !Ref AnalysisAccess
        - Statement:
            # Cases, and the search of those that have closed
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#case-*", "effort#controls"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#standing#parts*", "room#closed"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["case#*", "room#open", "room#all", "room#standing"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["case#*", "room#case-*", "room#open", "room#all", "room#closed", "room#kept", "room#outbox",
                     "network#log#*", "room#standing"]
            - Effect: Allow
              Action: [dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["network#log#*#parts*", "room#standing#parts*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#open", "room#standing"]
            # Tickets. No other function may put a reply in the desk's outbox.
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["ticket#*", "desk-*#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["ticket#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["ticket#*", "desk-*#*", "desk#all", "desk#running", "desk#queue", "desk#outbox", "desk#latest",
                     "desk#told"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["desk#running", "desk#queue", "desk#told"]
            # Questions
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["question#*"]
            - Effect: Allow
              Action: [dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["question#*#parts*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["question#*", "session#*"]
      Events:
        # Nothing inside an execution can catch these.
        DeadRun:
          Type: EventBridgeRule
          Properties:
            Pattern:
              source: [aws.states]
              detail-type: [Step Functions Execution Status Change]
              detail:
                stateMachineArn: [!Ref Recovery]
                status: [FAILED, TIMED_OUT, ABORTED]
            InputTransformer:
              InputPathsMap: { name: $.detail.name, status: $.detail.status }
              InputTemplate: >-
                {"action": "fail", "case_id": "<name>",
                "error": "The run ended as <status>. Ask for a fresh solve."}

  ClassifierFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/classifier
      Policies:
        - !Ref CaseAccess
        - !Ref GetAccess
        - Statement:
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["effort#controls", "effort#tallies"]

  SolverFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/solver
      MemorySize: !Ref SolverMemory
      # The search takes 30 seconds at most; the rest is for reading and writing.
      Timeout: 60
      Policies: [!Ref CaseAccess, !Ref GetAccess, !Ref QueryAccess]

  ArbitratorFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/arbitrator
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      Timeout: !Ref ArbitratorTimeout
      Policies: [!Ref CaseAccess, !Ref GetAccess, !Ref QueryAccess, !Ref BudgetAccess]

  CrewComplianceFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/crew_compliance
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      Timeout: !Ref SafetyTimeout
      Policies: [!Ref CaseAccess, !Ref GetAccess, !Ref QueryAccess, !Ref BudgetAccess]

  MaintenanceFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/maintenance
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      Timeout: !Ref SafetyTimeout
      Policies: [!Ref CaseAccess, !Ref GetAccess, !Ref QueryAccess, !Ref BudgetAccess]

  RegulatoryFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/regulatory
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      Timeout: !Ref SafetyTimeout
      Policies: [!Ref CaseAccess, !Ref GetAccess, !Ref QueryAccess, !Ref BudgetAccess]

  NetworkFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/network
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      Timeout: !Ref BusinessTimeout
      Policies: [!Ref CaseAccess, !Ref GetAccess, !Ref QueryAccess, !Ref BudgetAccess]

  GuestExperienceFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/guest_experience
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      Timeout: !Ref BusinessTimeout
      Policies: [!Ref CaseAccess, !Ref GetAccess, !Ref QueryAccess, !Ref BudgetAccess]

  CargoFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/cargo
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      Timeout: !Ref BusinessTimeout
      Policies: [!Ref CaseAccess, !Ref GetAccess, !Ref QueryAccess, !Ref BudgetAccess]

  FinanceFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/finance
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      Timeout: !Ref BusinessTimeout
      Policies: [!Ref CaseAccess, !Ref GetAccess, !Ref QueryAccess, !Ref BudgetAccess]

  # The desk. Each agent reads its brief and writes its report in a partition of its own, and reaches no ticket.

  Desk:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: statemachine/desk.asl.json
      Tracing: { Enabled: true }
      DefinitionSubstitutions:
        DispatcherFunction: *dispatcher
        CoordinatorFunction: !GetAtt CoordinatorFunction.Arn
        TriageFunction: !GetAtt TriageFunction.Arn
        KnowledgeFunction: !GetAtt KnowledgeFunction.Arn
        ResponseFunction: !GetAtt ResponseFunction.Arn
        ValidationFunction: !GetAtt ValidationFunction.Arn
      Policies:
        - Statement:
            - Effect: Allow
              Action: [lambda:InvokeFunction]
              Resource:
                - *dispatcher
                - !GetAtt CoordinatorFunction.Arn
                - !GetAtt TriageFunction.Arn
                - !GetAtt KnowledgeFunction.Arn
                - !GetAtt ResponseFunction.Arn
                - !GetAtt ValidationFunction.Arn

  TriageFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/triage
      Environment:
        Variables:
          OPENAI_API_KEY: !Ref OpenAiKey
          SKYMARSHAL_ENCODER: *encoder
      Layers: *layers
      VpcConfig: *vpc
      Policies:
        - !Ref BudgetAccess
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["desk-triage#*"]

  KnowledgeFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/knowledge
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      Policies:
        - !Ref NetworkAccess
        - !Ref BudgetAccess
        - !Ref SearchAccess
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["desk-knowledge#*"]
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["desk#paid"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#standing"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#standing#parts*"]

  ResponseFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/response
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      Policies:
        - !Ref BudgetAccess
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["desk-response#*"]

  ValidationFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/validation
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      Policies:
        - !Ref NetworkAccess
        - !Ref BudgetAccess
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["desk-validation#*"]
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["desk#paid"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#standing"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#standing#parts*"]

  # Questions. The agents write only their findings.

  Question:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: statemachine/question.asl.json
      Tracing: { Enabled: true }
      DefinitionSubstitutions:
        CoordinatorFunction: !GetAtt CoordinatorFunction.Arn
        ClarifierFunction: !GetAtt ClarifierFunction.Arn
        PlannerFunction: !GetAtt PlannerFunction.Arn
        ExecutorFunction: !GetAtt ExecutorFunction.Arn
        FormatterFunction: !GetAtt FormatterFunction.Arn
      Policies:
        - Statement:
            - Effect: Allow
              Action: [lambda:InvokeFunction]
              Resource:
                - !GetAtt CoordinatorFunction.Arn
                - !GetAtt ClarifierFunction.Arn
                - !GetAtt PlannerFunction.Arn
                - !GetAtt ExecutorFunction.Arn
                - !GetAtt FormatterFunction.Arn

  ClarifierFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/clarifier
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      Timeout: 20
      Policies: [!Ref AnalysisAccess, !Ref NetworkAccess, !Ref BudgetAccess]

  PlannerFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/planner
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      Timeout: 20
      Policies: [!Ref AnalysisAccess, !Ref NetworkAccess, !Ref BudgetAccess]

  ExecutorFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/executor
      Timeout: 20
      Policies:
        - !Ref AnalysisAccess
        - !Ref GetAccess
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#all", "desk#all"]
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#case-*"]

  FormatterFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      CodeUri: functions/formatter
      Environment: { Variables: { OPENAI_API_KEY: !Ref OpenAiKey } }
      VpcConfig: *vpc
      MemorySize: 512
      Timeout: 20
      Policies: [!Ref AnalysisAccess, !Ref BudgetAccess]

  # The ways out

  DispatcherFunction:
    Type: AWS::Serverless::Function
    Metadata: { BuildMethod: rust-cargolambda }
    Properties:
      FunctionName: !Sub ${AWS::StackName}-dispatcher
      CodeUri: functions/dispatcher
      # Over before the next sweep, which is its retry.
      Timeout: 55
      EventInvokeConfig: { MaximumRetryAttempts: 0, MaximumEventAgeInSeconds: 60 }
      Environment:
        Variables:
          STATE_MACHINE_ARN: !Ref Recovery
          DESK_MACHINE_ARN: !Ref Desk
          OUTBOUND_QUEUE_URL: !Ref OutboundQueue
          REPLY_QUEUE_URL: !Ref ReplyQueue
          NOTICE_TOPIC_ARN: !Ref NoticeTopic
          RETENTION_DAYS: !Ref RetentionDays
      Policies:
        - !Ref CaseAccess
        - !Ref NetworkAccess
        - !Ref StartAccess
        - !Ref MeasureAccess
        - !Ref TicketAccess
        - Statement:
            # Cases, which it solves again when news overtakes them, and the log's snapshots
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#case-*", "room#outbox", "room#network"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#*#parts*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["case#*", "room#case-*", "room#open", "room#standing", "room#outbox", "room#kept"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["case#*", "room#case-*", "room#open", "room#all", "room#closed", "room#kept", "room#outbox",
                     "room#network", "room#standing", "network#*"]
            - Effect: Allow
              Action: [dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["network#*#parts*", "room#standing#parts*"]
            - Effect: Allow
              Action: [states:SendTaskSuccess]
              Resource: "*"
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["case#*#parts*", "network#*", "room#open", "room#standing", "room#outbox*", "room#kept",
                     "room#network#parts*", "room#handover"]
            # Tickets, and the bookings that are still to be told of a recovery
            - Effect: Allow
              Action: [dynamodb:Query, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["ticket#*", "desk-*#*", "desk#outbox", "desk#recoveries*"]
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["desk#outbox", "desk#recoveries", "desk#told", "desk#paid"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["desk#queue", "desk#told", "desk#staff", "desk#actions"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["ticket#*", "desk#all", "desk#running", "desk#queue", "desk#told"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["desk#running", "desk#queue", "desk#latest", "desk#told", "desk#staff", "desk#actions"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["desk#recoveries"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["desk#recoveries#parts*"]
            # Erasing a case rewrites its plan, if that is still to be sent.
            - Effect: Allow
              Action: [dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["room#outbox#parts*"]
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: [!GetAtt OutboundQueue.Arn, !GetAtt ReplyQueue.Arn]
            - Effect: Allow
              Action: [sns:Publish]
              Resource: !Ref NoticeTopic
            - Effect: Allow
              Action: [kms:Decrypt, kms:GenerateDataKey*]
              Resource: !GetAtt NoticeKey.Arn
      Events:
        Sweep:
          Type: Schedule
          Properties: { Schedule: rate(1 minute), Input: '{"sweep": true}' }

  OutboundQueue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: 180
      # Shorter than its dead-letter queue's, where a message keeps its age.
      MessageRetentionPeriod: 604800
      SqsManagedSseEnabled: true
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt OutboundDeadLetterQueue.Arn
        maxReceiveCount: 5

  OutboundDeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  # First in, first out, so that a ticket's replies keep their order and one that is sent twice arrives once.
  ReplyQueue:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      VisibilityTimeout: 180
      MessageRetentionPeriod: 604800
      SqsManagedSseEnabled: true
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt ReplyDeadLetterQueue.Arn
        maxReceiveCount: 5

  ReplyDeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  NoticeTopic:
    Type: AWS::SNS::Topic
    Properties:
      KmsMasterKeyId: !Ref NoticeKey

  NoticeSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasNoticeEmail
    Properties: { TopicArn: !Ref NoticeTopic, Protocol: email, Endpoint: !Ref NoticeEmail }

  # An alarm cannot publish to a topic that is encrypted with AWS's own key.
  NoticeKey:
    Type: AWS::KMS::Key
    Properties:
      EnableKeyRotation: true
      KeyPolicy:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { AWS: !Sub "arn:${AWS::Partition}:iam::${AWS::AccountId}:root" }
            Action: [kms:*]
            Resource: "*"
          - Effect: Allow
            Principal: { Service: cloudwatch.amazonaws.com }
            Action: [kms:Decrypt, kms:GenerateDataKey*]
            Resource: "*"

  # Monitoring

  DeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An event or a message was refused five times, and has no case or ticket
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{ Name: QueueName, Value: !GetAtt DeadLetterQueue.QueueName }]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore
      AlarmActions: [!Ref NoticeTopic]

  OutboundDeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An approved plan was taken from the outbound queue five times and never confirmed
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{ Name: QueueName, Value: !GetAtt OutboundDeadLetterQueue.QueueName }]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore
      AlarmActions: [!Ref NoticeTopic]

  UncollectedPlanAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An approved plan has waited in the outbound queue for over 15 minutes
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{ Name: QueueName, Value: !GetAtt OutboundQueue.QueueName }]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 900
      TreatMissingData: ignore
      AlarmActions: [!Ref NoticeTopic]

  ReplyDeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A reply to a passenger was taken from the reply queue five times and never confirmed
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{ Name: QueueName, Value: !GetAtt ReplyDeadLetterQueue.QueueName }]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore
      AlarmActions: [!Ref NoticeTopic]

  UncollectedReplyAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A reply to a passenger has waited in the reply queue for over 15 minutes
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{ Name: QueueName, Value: !GetAtt ReplyQueue.QueueName }]
      Statistic: Maximum
      Period: 60
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 900
      TreatMissingData: ignore
      AlarmActions: [!Ref NoticeTopic]

  DeskAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The desk could not coordinate a ticket, which goes to a person unanswered
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{ Name: StateMachineArn, Value: !Ref Desk }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref NoticeTopic]

  QuestionAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A question could not be coordinated, and has no answer
      Namespace: AWS/States
      MetricName: ExecutionsFailed
      Dimensions: [{ Name: StateMachineArn, Value: !Ref Question }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref NoticeTopic]

  DispatcherAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The dispatcher keeps failing, so plans, notices or deadlines are held up
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{ Name: FunctionName, Value: !Ref DispatcherFunction }]
      Statistic: Sum
      Period: 60
      EvaluationPeriods: 5
      DatapointsToAlarm: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref NoticeTopic]

  # Each request gives these metrics a 0 or a 1, so their average is a share of the requests.

  MissedTargetsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Over 1% of the last hour's requests took longer than their target
      Namespace: SkyMarshal
      MetricName: MissedTargets
      Dimensions: [{ Name: Stack, Value: !Ref AWS::StackName }]
      Statistic: Average
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0.01
      TreatMissingData: notBreaching
      AlarmActions: [!Ref NoticeTopic]

  UnservedAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Under 99.9% of the last hour's recoveries, messages and questions were served
      Namespace: SkyMarshal
      MetricName: Unserved
      Dimensions: [{ Name: Stack, Value: !Ref AWS::StackName }]
      Statistic: Average
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0.001
      TreatMissingData: notBreaching
      AlarmActions: [!Ref NoticeTopic]

  # A request that fails before it is routed leaves no metric of ours. The API is named after the stack.
  GatewayAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Over 0.1% of the last hour's HTTP requests were answered with a 5xx
      Namespace: AWS/ApiGateway
      MetricName: 5XXError
      Dimensions: [{ Name: ApiName, Value: !Ref AWS::StackName }]
      Statistic: Average
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0.001
      TreatMissingData: notBreaching
      AlarmActions: [!Ref NoticeTopic]

  BudgetAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Spend on models has passed the alert level of a budget; the log says whose
      Namespace: SkyMarshal
      MetricName: BudgetAlerts
      Dimensions: [{ Name: Stack, Value: !Ref AWS::StackName }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref NoticeTopic]

  FallbackAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A model was passed over for the next. If that lasts, run skymarshal models for the remedy
      Namespace: SkyMarshal
      MetricName: Fallbacks
      Dimensions: [{ Name: Stack, Value: !Ref AWS::StackName }]
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref NoticeTopic]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Properties:
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "text", "width": 24, "height": 1, "properties": {"markdown": "## Alarms"}},
          {"type": "metric", "width": 6, "properties": {"region": "${AWS::Region}", "title": "Share of targets missed",
            "annotations": {"alarms": ["${MissedTargetsAlarm.Arn}"]}}},
          {"type": "metric", "width": 6, "properties": {"region": "${AWS::Region}", "title": "Share of requests unserved",
            "annotations": {"alarms": ["${UnservedAlarm.Arn}"]}}},
          {"type": "metric", "width": 6, "properties": {"region": "${AWS::Region}", "title": "Share of 5xx answers",
            "annotations": {"alarms": ["${GatewayAlarm.Arn}"]}}},
          {"type": "metric", "width": 6, "properties": {"region": "${AWS::Region}", "title": "Budget alerts",
            "annotations": {"alarms": ["${BudgetAlarm.Arn}"]}}},
          {"type": "metric", "width": 6, "properties": {"region": "${AWS::Region}", "title": "Models passed over",
            "annotations": {"alarms": ["${FallbackAlarm.Arn}"]}}},
          {"type": "text", "width": 24, "height": 1, "properties": {"markdown": "## By the tier that a request started in"}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Seconds, p50", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Kind,Tier} Stack=\"${AWS::StackName}\" MetricName=\"Seconds\"', 'p50', 300)"}]]}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Seconds, p95", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Kind,Tier} Stack=\"${AWS::StackName}\" MetricName=\"Seconds\"', 'p95', 300)"}]]}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Seconds, p99", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Kind,Tier} Stack=\"${AWS::StackName}\" MetricName=\"Seconds\"', 'p99', 300)"}]]}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Requests", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Kind,Tier} Stack=\"${AWS::StackName}\" MetricName=\"Requests\"', 'Sum', 300)"}]]}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Cost, micro-dollars", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Kind,Tier} Stack=\"${AWS::StackName}\" MetricName=\"MicroDollars\"', 'Sum', 300)"}]]}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Cut by a budget", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Tier} Stack=\"${AWS::StackName}\" MetricName=\"OverBudget\"', 'Sum', 300)"}]]}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Share from the cache", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Kind,Tier} Stack=\"${AWS::StackName}\" MetricName=\"CacheHits\"', 'Average', 300)"}]]}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Share escalated", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Kind,Tier} Stack=\"${AWS::StackName}\" MetricName=\"Escalations\"', 'Average', 300)"}]]}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Share of targets missed", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Kind,Tier} Stack=\"${AWS::StackName}\" MetricName=\"MissedTargets\"', 'Average', 300)"}]]}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Fallbacks", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Tier} Stack=\"${AWS::StackName}\" MetricName=\"Fallbacks\"', 'Sum', 300)"}]]}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Throttled model calls", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Tier} Stack=\"${AWS::StackName}\" MetricName=\"Throttled\"', 'Sum', 300)"}]]}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Share of first options approved", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Kind,Tier} Stack=\"${AWS::StackName}\" MetricName=\"FirstOptionApproved\"', 'Average', 300)"}]]}},
          {"type": "text", "width": 24, "height": 1, "properties": {"markdown": "## By agent"}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Seconds, p50", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Agent} Stack=\"${AWS::StackName}\" MetricName=\"Seconds\"', 'p50', 300)"}]]}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Seconds, p95", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Agent} Stack=\"${AWS::StackName}\" MetricName=\"Seconds\"', 'p95', 300)"}]]}},
          {"type": "metric", "width": 8, "properties": {"region": "${AWS::Region}", "title": "Seconds, p99", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Agent} Stack=\"${AWS::StackName}\" MetricName=\"Seconds\"', 'p99', 300)"}]]}},
          {"type": "metric", "width": 6, "properties": {"region": "${AWS::Region}", "title": "Cost, micro-dollars", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Agent} Stack=\"${AWS::StackName}\" MetricName=\"MicroDollars\"', 'Sum', 300)"}]]}},
          {"type": "metric", "width": 6, "properties": {"region": "${AWS::Region}", "title": "Fallbacks", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Agent} Stack=\"${AWS::StackName}\" MetricName=\"Fallbacks\"', 'Sum', 300)"}]]}},
          {"type": "metric", "width": 6, "properties": {"region": "${AWS::Region}", "title": "Throttled model calls", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Agent} Stack=\"${AWS::StackName}\" MetricName=\"Throttled\"', 'Sum', 300)"}]]}},
          {"type": "metric", "width": 6, "properties": {"region": "${AWS::Region}", "title": "Failures", "metrics": [
            [{"expression": "SEARCH('{SkyMarshal,Stack,Agent} Stack=\"${AWS::StackName}\" MetricName=\"Failures\"', 'Sum', 300)"}]]}}
        ]}

Outputs:
  ApiUrl:
    Value: !Sub https://${Gateway}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live
  QueueUrl:
    Value: !Ref Queue
  DeadLetterQueueUrl:
    Value: !Ref DeadLetterQueue
  TableName:
    Value: !Ref Table
  StateMachineArn:
    Value: !Ref Recovery
  UserPoolId:
    Value: !Ref UserPool
  UserPoolClientId:
    Value: !Ref UserPoolClient
  ConsoleUrl:
    Value: !Sub https://${Gateway}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live/
  OutboundQueueUrl:
    Value: !Ref OutboundQueue
  OutboundDeadLetterQueueUrl:
    Value: !Ref OutboundDeadLetterQueue
  ReplyQueueUrl:
    Value: !Ref ReplyQueue
  ReplyDeadLetterQueueUrl:
    Value: !Ref ReplyDeadLetterQueue
  DeskMachineArn:
    Value: !Ref Desk
  QuestionMachineArn:
    Value: !Ref Question
  NoticeTopicArn:
    Value: !Ref NoticeTopic
  UploadBucketName:
    Value: !Ref UploadBucket
  LogGroupName:
    Value: !Ref Logs
  DashboardUrl:
    Value: !Sub https://console.aws.amazon.com/cloudwatch/home?region=${AWS::Region}#dashboards:name=${Dashboard}
