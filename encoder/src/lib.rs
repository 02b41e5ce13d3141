//! The local encoder: a sentence-transformers BERT model in a folder, run with candle. It downloads nothing.
//!
//! Only the programs that encode depend on this crate. The others know it as an [`Encoding`].

mod bert;
mod weights;

use std::collections::HashMap;
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use candle_core::{Device, Tensor};
use skymarshal_shared::Error;
use skymarshal_shared::lambda::Environment;
use skymarshal_shared::models::Encoding;
use text::words::digest;
use tokenizers::{Tokenizer, TruncationParams};

use self::bert::{Bert, Config};
use self::weights::Weights;

/// Names the folder, or is [`NONE`].
pub const VARIABLE: &str = "SKYMARSHAL_ENCODER";
pub const NONE: &str = "none";
const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";
/// What a model's folder must hold.
pub const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];
/// Vectors that every start would otherwise work out again.
const REMEMBERED: &str = "remembered.safetensors";
/// Such models are trained on no more.
const MOST_TOKENS: usize = 256;
/// Bounds the memory that a long list takes.
const TEXTS_AT_ONCE: usize = 8;

/// The model is read when it is first needed.
pub struct Encoder {
    folder: PathBuf,
    version: String,
    model: OnceLock<Result<Model, String>>,
}

struct Model {
    tokenizer: Tokenizer,
    bert: Bert,
    remembered: Option<Weights>,
}

fn fault(file: &Path, what: impl Display) -> String {
    format!("{}: {what}; run skymarshal encoder fetch again", file.display())
}

impl Model {
    fn read(folder: &Path) -> Result<Self, String> {
        let [config, words, weights] = FILES.map(|name| folder.join(name));
        let settings = fs::read(&config).map_err(|error| fault(&config, error))?;
        let settings: Config = serde_json::from_slice(&settings).map_err(|error| fault(&config, error))?;
        let mut tokenizer = Tokenizer::from_file(&words).map_err(|error| fault(&words, error))?;
        let cut = TruncationParams { max_length: MOST_TOKENS, ..TruncationParams::default() };
        tokenizer.with_padding(None).with_truncation(Some(cut)).map_err(|error| fault(&words, error))?;
        let bert = Weights::open(&weights).and_then(|read| Bert::new(&settings, read));
        let bert = bert.map_err(|error| fault(&weights, error))?;
        Ok(Self { tokenizer, bert, remembered: Weights::open(&folder.join(REMEMBERED)).ok() })
    }

    fn recall(&self, name: &str) -> Option<Vec<f32>> {
        self.remembered.as_ref()?.tensor(name).ok()?.to_vec1().ok()
    }

    fn encode(&self, texts: &[&str]) -> tokenizers::Result<Vec<Vec<f32>>> {
        let tokens = texts.iter().map(|text| Ok(self.tokenizer.encode_fast(*text, true)?.get_ids().to_vec()));
        Ok(self.bert.encode(&tokens.collect::<tokenizers::Result<Vec<_>>>()?)?)
    }
}

impl Encoder {
    pub fn open(folder: &Path) -> Result<Self, String> {
        if let Some(file) = FILES.iter().map(|name| folder.join(name)).find(|file| !file.is_file()) {
            return Err(fault(&file, "is missing"));
        }
        let weights = folder.join(WEIGHTS);
        let ending = Weights::open(&weights).and_then(|read| read.ending()).map_err(|error| fault(&weights, error))?;
        Ok(Self { folder: folder.to_owned(), version: digest(&ending), model: OnceLock::new() })
    }

    fn name_of(&self, text: &str) -> String {
        digest(format!("{} {text}", self.version).as_bytes())
    }

    /// A vector for each text, in their order.
    pub fn encode(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, String> {
        let model = self.model.get_or_init(|| Model::read(&self.folder)).as_ref()?;
        let mut vectors = Vec::from_iter(texts.iter().map(|text| model.recall(&self.name_of(text))));
        let new = Vec::from_iter((0..texts.len()).filter(|at| vectors[*at].is_none()));
        for places in new.chunks(TEXTS_AT_ONCE) {
            let made = model.encode(&Vec::from_iter(places.iter().map(|at| texts[*at].as_str())));
            for (at, vector) in places.iter().zip(made.map_err(|error| fault(&self.folder, error))?) {
                vectors[*at] = Some(vector);
            }
        }
        Ok(vectors.into_iter().flatten().collect())
    }

    /// Keeps these texts' vectors in the folder, for later starts.
    pub fn remember(&self, texts: &[String]) -> Result<(), String> {
        let named = |(text, vector): (&String, Vec<f32>)| Ok((self.name_of(text), Tensor::new(vector, &Device::Cpu)?));
        let tensors: candle_core::Result<HashMap<_, _>> = texts.iter().zip(self.encode(texts)?).map(named).collect();
        let file = self.folder.join(REMEMBERED);
        tensors.and_then(|tensors| candle_core::safetensors::save(&tensors, &file)).map_err(|error| fault(&file, error))
    }
}

impl From<Encoder> for Encoding {
    fn from(encoder: Encoder) -> Self {
        Self::new(encoder.version.clone(), move |texts| encoder.encode(texts))
    }
}

/// Gives a function the encoder of its layer, if the stack has one.
pub fn carried_by(environment: Environment) -> Result<Environment, Error> {
    match std::env::var_os(VARIABLE).filter(|folder| !folder.is_empty() && folder != NONE) {
        Some(folder) => Ok(environment.with_encoder(Encoder::open(folder.as_ref()).map_err(Error::Internal)?.into())),
        None => Ok(environment),
    }
}
