//! One route, described once for the router and for the OpenAPI document.

use axum::handler::Handler;
use axum::http::{Method, StatusCode};
use axum::routing::{MethodFilter, MethodRouter, on};
use model::event::LARGEST_EVENT_BYTES;
use schemars::{JsonSchema, Schema, SchemaGenerator};

use crate::Api;
use crate::gate::Gate;
use crate::identity::Role;

type Describe = fn(&mut SchemaGenerator) -> Schema;

pub(crate) struct Route {
    pub method: Method,
    pub path: &'static str,
    pub summary: &'static str,
    pub gate: Gate,
    pub status: StatusCode,
    pub queries: Vec<Describe>,
    pub body: Option<Describe>,
    pub answer: Option<Describe>,
    /// Media types besides JSON.
    pub other_bodies: &'static [&'static str],
    pub other_answers: &'static [&'static str],
    pub handler: MethodRouter<Api>,
}

impl Route {
    pub fn new<T: 'static>(
        (method, path): (Method, &'static str),
        role: Role,
        summary: &'static str,
        handler: impl Handler<T, Api>,
    ) -> Self {
        let handler = on(MethodFilter::try_from(method.clone()).unwrap_or(MethodFilter::GET), handler);
        let (gate, status) = (Gate { role, most_bytes: LARGEST_EVENT_BYTES }, StatusCode::OK);
        let (queries, body, answer, other_bodies, other_answers) = Default::default();
        Self { method, path, summary, gate, status, queries, body, answer, other_bodies, other_answers, handler }
    }

    pub fn asked<T: JsonSchema>(mut self) -> Self {
        self.queries.push(T::json_schema);
        self
    }

    pub fn takes<T: JsonSchema>(self) -> Self {
        Self { body: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub fn or_takes(self, other_bodies: &'static [&'static str]) -> Self {
        Self { other_bodies, ..self }
    }

    pub fn up_to(self, most_bytes: usize) -> Self {
        Self { gate: Gate { most_bytes, ..self.gate }, ..self }
    }

    pub fn gives<T: JsonSchema>(self) -> Self {
        Self { answer: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub fn with(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }
}
