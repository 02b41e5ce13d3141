//! A safetensors file, read a tensor or a row at a time. The table of words is most of a model, and stays on disk.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use candle_core::{DType, Device, Error, Result, Tensor, bail};
use safetensors::tensor::{Metadata, TensorInfo};

const LARGEST_HEADER_BYTES: u64 = 1 << 20;
const ENDING_BYTES: usize = 1 << 16;

pub(crate) struct Weights {
    file: Mutex<File>,
    tensors: Metadata,
    /// Where the header ends.
    start: u64,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        let (mut file, mut length) = (File::open(path)?, [0; 8]);
        file.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length);
        let mut header = Vec::new();
        (&mut file).take(length.min(LARGEST_HEADER_BYTES)).read_to_end(&mut header)?;
        let tensors: Metadata = serde_json::from_slice(&header).map_err(Error::msg)?;
        let start = length.saturating_add(8);
        if start.checked_add(tensors.data_len() as u64) != Some(file.metadata()?.len()) {
            bail!("it is not as long as its header says");
        }
        Ok(Self { file: Mutex::new(file), tensors, start })
    }

    /// Its last bytes, which tell one model's weights from another's.
    pub fn ending(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.tensors.data_len().min(ENDING_BYTES)];
        self.read(self.tensors.data_len() - bytes.len(), &mut bytes).map(|()| bytes)
    }

    fn info(&self, name: &str) -> Result<&TensorInfo> {
        self.tensors.info(name).ok_or_else(|| Error::msg(format!("it has no {name}")))
    }

    fn read(&self, offset: usize, bytes: &mut [u8]) -> Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.start + offset as u64))?;
        Ok(file.read_exact(bytes)?)
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        let TensorInfo { dtype, shape, data_offsets: (from, to) } = self.info(name)?;
        let mut bytes = vec![0; to - from];
        self.read(*from, &mut bytes)?;
        Tensor::from_raw_buffer(&bytes, (*dtype).try_into()?, shape, &Device::Cpu)?.to_dtype(DType::F32)
    }

    pub fn rows(&self, name: &str, rows: &[u32]) -> Result<Tensor> {
        let TensorInfo { dtype, shape, data_offsets: (from, to) } = self.info(name)?;
        let &[height @ (1..), width @ (1..)] = &shape[..] else { bail!("{name} is not a table") };
        let size = (to - from) / height;
        let mut bytes = vec![0; size * rows.len()];
        for (row, bytes) in rows.iter().map(|row| *row as usize).zip(bytes.chunks_exact_mut(size)) {
            if row >= height {
                bail!("{name} has no row {row}");
            }
            self.read(from + row * size, bytes)?;
        }
        Tensor::from_raw_buffer(&bytes, (*dtype).try_into()?, &[rows.len(), width], &Device::Cpu)?.to_dtype(DType::F32)
    }
}
