//! Nearness in meaning, from any embedding model's vectors.

use std::sync::Arc;

use crate::passage::Passage;

/// Models differ in how near they put texts that have nothing in common, so that is measured with these.
const UNRELATED: [&str; 6] = [
    "How do I bake a loaf of bread?",
    "Which team won the chess tournament?",
    "What is the square root of a prime number?",
    "My tomato plants have yellow leaves",
    "Who painted the ceiling of the chapel?",
    "Why does my printer keep jamming?",
];
/// What a passage's heading adds to its text.
const HEADING: f32 = 0.25;

/// A direction, in a byte for each dimension.
#[derive(Clone)]
pub struct Vector {
    parts: Vec<i8>,
    length: f32,
}

impl Vector {
    pub fn new(parts: &[f32]) -> Self {
        let largest = parts.iter().fold(f32::MIN_POSITIVE, |largest, part| largest.max(part.abs()));
        Self::of(parts.iter().map(|part| (part / largest * 127.0).round() as i8).collect())
    }

    fn of(parts: Vec<i8>) -> Self {
        Self { length: dot(&parts, &parts).sqrt().max(1.0), parts }
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self::of(bytes.iter().map(|byte| byte.cast_signed()).collect())
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.parts.iter().map(|part| part.cast_unsigned()).collect()
    }

    pub fn dimensions(&self) -> usize {
        self.parts.len()
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.parts, &other.parts) / (self.length * other.length)
    }
}

fn dot(one: &[i8], other: &[i8]) -> f32 {
    one.iter().zip(other).fold(0_i32, |sum, (one, other)| sum.wrapping_add(i32::from(*one) * i32::from(*other))) as f32
}

/// What [`Meanings::new`] needs vectors of.
pub(crate) fn texts<'a>(passages: impl Iterator<Item = &'a Passage>) -> Vec<String> {
    let of_passages = passages.flat_map(|it| [format!("{}. {}", it.subject(), it.text), it.subject().to_owned()]);
    UNRELATED.into_iter().map(str::to_owned).chain(of_passages).collect()
}

/// A library's passages under one model.
pub struct Meanings {
    vectors: Vec<Arc<Vector>>,
    /// How near the nearest passage comes to a question on something else.
    floor: f32,
}

impl Meanings {
    /// One vector for each of [`super::Library::texts`], in their order.
    pub fn new(mut vectors: Vec<Arc<Vector>>) -> Self {
        let unrelated: Vec<_> = vectors.drain(..UNRELATED.len().min(vectors.len())).collect();
        let meanings = Self { vectors, floor: 0.0 };
        let nearest = unrelated.iter().map(|question| meanings.closeness(question).into_iter().fold(0.0, f32::max));
        Self { floor: (nearest.sum::<f32>() / UNRELATED.len() as f32).min(0.99), ..meanings }
    }

    /// For each passage: 1 for the same meaning, and 0 or less for none in common.
    pub(super) fn closeness(&self, question: &Vector) -> Vec<f32> {
        let cosine =
            |pair: &[Arc<Vector>]| (1.0 - HEADING) * question.cosine(&pair[0]) + HEADING * question.cosine(&pair[1]);
        self.vectors.chunks_exact(2).map(|pair| (cosine(pair) - self.floor) / (1.0 - self.floor)).collect()
    }
}
