//! The OpenAPI document, generated from the table of routes and the types that they take and give.

use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::{Route, table};
use crate::problem;

const REFUSALS: [(u16, &str); 9] = [
    (400, "The request is malformed"),
    (401, "No current token"),
    (403, "The role is too low"),
    (404, "No such thing"),
    (406, "On AWS, the answer is too large; detail says how to get it"),
    (409, "Not possible as things now stand"),
    (413, "The body is past the limit"),
    (422, "Well formed, but it does not fit the case or the network"),
    (503, "Send the same request again shortly"),
];

pub fn document() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
    let mut generator = settings.into_generator();
    let mut paths = Map::new();
    for route in table() {
        let operation = operation(&route, &mut generator);
        paths.entry(route.path).or_insert_with(|| json!({}))[route.method.as_str().to_lowercase()] = operation;
    }
    json!({
        "openapi": "3.1.0",
        "info": { "title": "SkyMarshal", "version": env!("CARGO_PKG_VERSION") },
        "security": [{ "bearer": [] }],
        "paths": paths,
        "components": {
            "schemas": generator.take_definitions(true),
            "securitySchemes": { "bearer": { "type": "http", "scheme": "bearer" } },
        },
    })
}

fn operation(route: &Route, generator: &mut SchemaGenerator) -> Value {
    let content = |kind: &str, schema: Schema| json!({ kind: { "schema": schema } });
    let problem = content("application/problem+json", generator.subschema_for::<problem::Document>());
    let refusal =
        |(status, what): (u16, &str)| (status.to_string(), json!({ "description": what, "content": problem }));
    let mut responses = Map::from_iter(REFUSALS.map(refusal));
    let mut answer = json!({ "description": route.status.canonical_reason() });
    if let Some(schema) = route.answer {
        answer["content"] = content("application/json", schema(generator));
    }
    for kind in route.other_answers {
        answer["content"][kind] = json!({});
    }
    responses.insert(route.status.as_str().to_owned(), answer);

    let in_path = route.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
    let in_path =
        in_path.map(|name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } }));
    let mut parameters = Vec::from_iter(in_path);
    for query in &route.queries {
        let schema = query(generator);
        let fields = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        parameters.extend(fields.map(|(name, schema)| json!({ "name": name, "in": "query", "schema": schema })));
    }
    let mut operation = json!({
        "summary": route.summary,
        "description": format!("Needs the role {}.", route.gate.role.word()),
        "x-role": route.gate.role,
        "parameters": parameters,
        "responses": responses,
    });
    if let Some(schema) = route.body {
        let description = format!("At most {} KiB.", route.gate.most_bytes >> 10);
        let mut content = content("application/json", schema(generator));
        route.other_bodies.iter().for_each(|kind| content[kind] = json!({}));
        operation["requestBody"] = json!({ "description": description, "content": content });
    }
    operation
}
