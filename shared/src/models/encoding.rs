//! The local encoder, as the code that does not carry it knows it. It costs nothing, and nothing leaves the process.

use std::sync::Arc;

use crate::runtime::compute;

type Encode = dyn Fn(&[String]) -> Result<Vec<Vec<f32>>, String> + Send + Sync;

#[derive(Clone)]
pub struct Encoding {
    /// Vectors can be compared only if this is the same.
    pub version: String,
    encode: Arc<Encode>,
}

impl Encoding {
    pub fn new(
        version: String,
        encode: impl Fn(&[String]) -> Result<Vec<Vec<f32>>, String> + Send + Sync + 'static,
    ) -> Self {
        Self { version, encode: Arc::new(encode) }
    }

    /// A vector for each text, in their order.
    pub async fn encode(&self, texts: Vec<String>) -> Result<Vec<Vec<f32>>, String> {
        let encode = self.encode.clone();
        compute(move || encode(&texts)).await.map_err(|error| error.to_string())?
    }
}
