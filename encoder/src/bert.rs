//! BERT with mean pooling. Texts are laid end to end, so that a batch needs no padding.

use candle_core::{Device, Module, Result, Tensor, bail};
use candle_nn::ops::softmax_last_dim;
use candle_nn::{LayerNorm, Linear};
use serde::Deserialize;

use crate::weights::Weights;

#[derive(Deserialize)]
pub(crate) struct Config {
    model_type: String,
    hidden_act: String,
    layer_norm_eps: f64,
    num_attention_heads: usize,
    num_hidden_layers: usize,
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attended: (Linear, LayerNorm),
    widened: Linear,
    narrowed: (Linear, LayerNorm),
}

pub(crate) struct Bert {
    weights: Weights,
    /// With the first segment's vector added, since there is no second.
    positions: Tensor,
    norm: LayerNorm,
    layers: Vec<Layer>,
    heads: usize,
}

impl Bert {
    pub fn new(config: &Config, weights: Weights) -> Result<Self> {
        if (config.model_type.as_str(), config.hidden_act.as_str()) != ("bert", "gelu")
            || config.num_attention_heads == 0
        {
            bail!("it is not a BERT model with GELU");
        }
        let pair = |name: &str| -> Result<_> {
            Ok((weights.tensor(&format!("{name}.weight"))?, weights.tensor(&format!("{name}.bias"))?))
        };
        let linear = |name: &str| pair(name).map(|(weight, bias)| Linear::new(weight, Some(bias)));
        let norm = |name: &str| pair(name).map(|(weight, bias)| LayerNorm::new(weight, bias, config.layer_norm_eps));
        let layer = |number: usize| {
            let linear = |name: &str| linear(&format!("encoder.layer.{number}.{name}"));
            let output = |name: &str| -> Result<_> {
                Ok((linear(&format!("{name}.dense"))?, norm(&format!("encoder.layer.{number}.{name}.LayerNorm"))?))
            };
            Ok(Layer {
                query: linear("attention.self.query")?,
                key: linear("attention.self.key")?,
                value: linear("attention.self.value")?,
                attended: output("attention.output")?,
                widened: linear("intermediate.dense")?,
                narrowed: output("output")?,
            })
        };
        let segment = weights.rows("embeddings.token_type_embeddings.weight", &[0])?;
        Ok(Self {
            positions: weights.tensor("embeddings.position_embeddings.weight")?.broadcast_add(&segment)?,
            norm: norm("embeddings.LayerNorm")?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            heads: config.num_attention_heads,
            weights,
        })
    }

    /// A vector for each text's tokens.
    pub fn encode(&self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>> {
        let span = |end: &mut usize, text: &Vec<u32>| Some((std::mem::replace(end, *end + text.len()), text.len()));
        let spans = Vec::from_iter(texts.iter().scan(0, span));
        let places = Tensor::from_iter(texts.iter().flat_map(|text| 0..text.len() as u32), &Device::Cpu)?;
        let words = self.weights.rows("embeddings.word_embeddings.weight", &texts.concat())?;
        let mut state = self.norm.forward(&(words + self.positions.index_select(&places, 0)?)?)?;
        for layer in &self.layers {
            let heard = layer.attend(&state, &spans, self.heads)?;
            state = layer.attended.1.forward(&(layer.attended.0.forward(&heard)? + state)?)?;
            let wide = layer.widened.forward(&state)?.gelu_erf()?;
            state = layer.narrowed.1.forward(&(layer.narrowed.0.forward(&wide)? + state)?)?;
        }
        spans.iter().map(|(start, length)| state.narrow(0, *start, *length)?.mean(0)?.to_vec1()).collect()
    }
}

impl Layer {
    /// Each token attends to its own text alone.
    fn attend(&self, state: &Tensor, spans: &[(usize, usize)], heads: usize) -> Result<Tensor> {
        let size = state.dim(1)? / heads;
        let query = (self.query.forward(state)? / (size as f64).sqrt())?;
        let (key, value) = (self.key.forward(state)?, self.value.forward(state)?);
        let of_text = |&(start, length): &(usize, usize)| {
            let by_head = |all: &Tensor| {
                all.narrow(0, start, length)?.reshape((length, heads, size))?.transpose(0, 1)?.contiguous()
            };
            let shares = softmax_last_dim(&by_head(&query)?.matmul(&by_head(&key)?.t()?)?)?;
            shares.matmul(&by_head(&value)?)?.transpose(0, 1)?.reshape((length, heads * size))
        };
        Tensor::cat(&spans.iter().map(of_text).collect::<Result<Vec<_>>>()?, 0)
    }
}
