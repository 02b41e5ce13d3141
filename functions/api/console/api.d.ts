// The console's names for the service's JSON. Only the type checker loads this file.

// `scripts/api-types` writes openapi.d.ts.
type Schemas = import("./openapi.js").components["schemas"];

type Action = Schemas["Action"];
type AgentFigures = Schemas["AgentFigures"];
type AgentRun = Schemas["AgentView"];
type Alternative = Schemas["Alternative"];
type Answer = Schemas["QuestionAnswer"];
type Booking = Schemas["BookingView"];
type BookingFacts = Schemas["BookingFacts"];
type CacheFigures = Schemas["CacheFigures"];
type Case = Schemas["CaseView"];
type CostItem = keyof Schemas["Cost"]["items"];
type DataTable = Schemas["SnapshotTable"];
type DeskAction = Schemas["DeskAction"];
type Disruption = Padded<Schemas["Disruption"]>;
type Effort = Schemas["Effort"];
type Finding = Schemas["Finding"];
type Forecast = Schemas["Forecast"];
type Found = Schemas["Found"];
type HandoverNote = Schemas["HandoverNote"];
type Hit = Schemas["Hit"];
type Interval = Schemas["Interval"];
type Journey = Schemas["BookedJourney"];
type Me = Schemas["Me"];
type Moment = Schemas["Moment"];
type OwnLeg = Pick<Schemas["OwnLeg"], "leg"> & Partial<Schemas["OwnLeg"]>;
type Particulars = Schemas["Particulars"];
type NetworkChanges = Schemas["NetworkChanges"];
type Percentiles = Schemas["Percentiles"];
type Piece = Schemas["TimelinePiece"];
type Plan = Schemas["PlanView"];
type Policy = Schemas["Policy"];
type Pulse = Schemas["Pulse"];
type Replay = Schemas["Replay"];
type Role = Schemas["Me"]["roles"][number];
type SessionSummary = Schemas["Session"];
type Sighting = Schemas["Sighting"];
type Spend = Schemas["Spend"];
type Spending = Schemas["Spending"];
type Standing = Schemas["StandingView"];
type Stats = Schemas["Stats"];
type Story = Schemas["Story"];
type Sum = Schemas["Sum"];
type Summary = Schemas["Summary"];
type Ticket = Schemas["TicketView"];
type TicketSummary = Schemas["TicketSummary"];
type TierFigures = Schemas["TierFigures"];
type Timeline = Schemas["NetworkView"];
type TimelineLeg = Schemas["LegLine"];
type Trial = Schemas["Trial"];
type Turn = Schemas["TicketTurn"];
type Variant = Schemas["Variant"];
type Warning = Schemas["Warning"];
type WhatIf = Omit<Schemas["WhatIf"], "finish" | "plan"> & { finish?: OwnLeg[]; plan?: OwnLeg[] | null };

/** A case's trail also numbers its events. */
type AuditEvent = Schemas["AuditEvent"] & Partial<Schemas["TrailEvent"]>;

/** A leg changed in the console names its crew only if they change too. */
type PlanLeg = Omit<Schemas["LegView"], "crew" | "positioning"> & Partial<Schemas["LegView"]>;

/** Lets a field be read before the kind is known: on the other kinds it is undefined. */
type Padded<Kind, Field extends PropertyKey = Kind extends unknown ? keyof Kind : never> = Kind extends unknown
  ? Kind & Partial<Record<Exclude<Field, keyof Kind>, undefined>>
  : never;

/** From console/config.json, which is no part of the API. */
interface Cognito {
  domain: string;
  client_id: string;
}
