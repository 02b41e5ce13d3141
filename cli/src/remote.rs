//! A client of the API, for `serve` and for a deployed stack alike.

use std::io::Read;
use std::time::Duration;

use flate2::read::GzDecoder;
use reqwest::header::{ACCEPT_ENCODING, CONTENT_ENCODING};
use reqwest::{Client, Method, RequestBuilder, StatusCode, Url};
use serde_json::Value;

use crate::exit::Failure;

pub const TOKEN: &str = "SKYMARSHAL_TOKEN";
const LONGEST_REQUEST: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
pub struct Service {
    /// The address that serve printed, or a stack's ApiUrl; the token is SKYMARSHAL_TOKEN
    #[arg(long, global = true, env = "SKYMARSHAL_URL", default_value = "http://127.0.0.1:8080")]
    url: String,
}

impl Service {
    pub fn open(&self) -> Result<Remote, Failure> {
        Remote::new(&self.url)
    }
}

/// An answer as the type that the service wrote it from.
pub fn typed<T: serde::de::DeserializeOwned>(answer: &Value) -> Result<T, Failure> {
    T::deserialize(answer)
        .map_err(|error| Failure::new(format_args!("the result cannot be read: {error}; upgrade skymarshal")))
}

pub struct Remote {
    client: Client,
    url: Url,
    token: String,
}

pub fn token() -> Option<String> {
    std::env::var(TOKEN).ok().map(|token| token.trim().to_owned()).filter(|token| !token.is_empty())
}

impl Remote {
    pub fn new(url: &str) -> Result<Self, Failure> {
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url =
            url.ok_or_else(|| Failure::input("--url", "is not an address; write it like http://127.0.0.1:8080"))?;
        let is_local = matches!(url.host_str(), Some("127.0.0.1" | "localhost" | "[::1]"));
        if url.scheme() == "http" && !is_local {
            return Err(Failure::input("--url", "would send the token unencrypted; use https"));
        }
        let remedy = "is not set; set it to the token that serve printed, or to a Cognito ID token";
        let token = token().ok_or_else(|| Failure::input(TOKEN, remedy))?;
        let client = Client::builder().timeout(LONGEST_REQUEST);
        let client = if is_local { client.no_proxy() } else { client }.build().map_err(Failure::new)?;
        Ok(Self { client, url, token })
    }

    /// `path` is what follows /v1.
    pub fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.url.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().push("v1").extend(path);
        }
        self.client.request(method, url).bearer_auth(&self.token).header(ACCEPT_ENCODING, "gzip")
    }

    pub async fn get(&self, path: &[&str]) -> Result<Value, Failure> {
        self.send(self.request(Method::GET, path)).await
    }

    pub async fn post(&self, path: &[&str], body: &Value) -> Result<Value, Failure> {
        self.send(self.request(Method::POST, path).json(body)).await
    }

    /// In parts, if it is too large for one answer.
    pub async fn case(&self, id: &str) -> Result<Value, Failure> {
        let whole = self.request(Method::GET, &["cases", id]).send().await.map_err(|error| self.unreachable(error))?;
        if whole.status() != StatusCode::NOT_ACCEPTABLE {
            return self.read(whole).await;
        }
        self.filled(id, self.get(&["cases", id, "outline"]).await?).await
    }

    /// A case with the lists that its outline has left empty, if it is one.
    pub async fn filled(&self, id: &str, mut case: Value) -> Result<Value, Failure> {
        let parts = case.as_object_mut().and_then(|case| case.remove("parts")).unwrap_or_default();
        let revision = case["revision"].to_string();
        for part in parts.as_array().into_iter().flatten() {
            let name = part["name"].as_str().unwrap_or_default();
            let entries =
                self.all(&["cases", id, "parts", name], ("revision", &revision), "entries", usize::MAX).await?;
            match case.pointer_mut(&format!("/{}", name.replace('.', "/"))) {
                Some(list) if part["entries"] == entries.len() => *list = entries.into(),
                _ => return Err(Failure::new(format_args!("{id} changed while it was read; show it again"))),
            }
        }
        Ok(case)
    }

    /// Every entry of a paged list, up to `most`.
    pub async fn all(
        &self,
        path: &[&str],
        which: (&str, &str),
        field: &str,
        most: usize,
    ) -> Result<Vec<Value>, Failure> {
        let (mut entries, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(after) = cursor.filter(|_| entries.len() < most) {
            let request = self.request(Method::GET, path).query(&[which, ("cursor", &after)]);
            let page = self.send(request).await?;
            entries.extend(page[field].as_array().into_iter().flatten().cloned());
            cursor = page["next"].as_str().map(str::to_owned);
        }
        entries.truncate(most);
        Ok(entries)
    }

    /// Through the stack's bucket, which takes more than Lambda does. `serve` has none, and needs none.
    pub async fn upload(&self, body: Vec<u8>, afresh: bool) -> Result<Value, Failure> {
        let start = [("afresh", afresh)];
        let begun =
            self.request(Method::POST, &["network", "uploads"]).send().await.map_err(|it| self.unreachable(it))?;
        if begun.status() == StatusCode::NOT_FOUND {
            return self.send(self.request(Method::PUT, &["network"]).query(&start).body(body)).await;
        }
        let upload = self.read(begun).await?;
        let [url, id] = ["url", "upload_id"].map(|field| upload[field].as_str().unwrap_or_default());
        let put = self.client.put(url).body(body).send().await.and_then(reqwest::Response::error_for_status);
        put.map_err(|error| Failure::new(format_args!("the upload failed: {}; try again", error.without_url())))?;
        self.send(self.request(Method::POST, &["network", "uploads", id, "load"]).query(&start)).await
    }

    pub async fn send(&self, request: RequestBuilder) -> Result<Value, Failure> {
        self.read(request.send().await.map_err(|error| self.unreachable(error))?).await
    }

    /// Whatever the service answers, a refusal too.
    pub async fn exchange(&self, request: RequestBuilder) -> Result<(StatusCode, Value), Failure> {
        self.unpack(request.send().await.map_err(|error| self.unreachable(error))?).await
    }

    async fn read(&self, response: reqwest::Response) -> Result<Value, Failure> {
        self.unpack(response).await.and_then(|(status, body)| Self::judge(status, body))
    }

    async fn unpack(&self, response: reqwest::Response) -> Result<(StatusCode, Value), Failure> {
        let status = response.status();
        if status == StatusCode::NO_CONTENT {
            return Ok((status, Value::Null));
        }
        let is_compressed = response.headers().get(CONTENT_ENCODING).is_some_and(|coding| coding == "gzip");
        let mut body = Vec::from(response.bytes().await.map_err(|error| self.unreachable(error))?);
        if is_compressed {
            let packed = std::mem::take(&mut body);
            GzDecoder::new(packed.as_slice()).read_to_end(&mut body).map_err(|error| {
                Failure::new(format_args!(
                    "the answer cannot be unpacked ({error}); a gateway must pass it on as binary"
                ))
            })?;
        }
        let Ok(body) = serde_json::from_slice::<Value>(&body) else {
            return Err(Failure::new(format_args!(
                "{} answered {status}, and not as SkyMarshal; check --url",
                self.url
            )));
        };
        Ok((status, body))
    }

    pub fn judge(status: StatusCode, body: Value) -> Result<Value, Failure> {
        let detail = body["detail"].as_str().unwrap_or_default();
        match status.as_u16() {
            200..300 => Ok(body),
            400 | 404 | 413 | 422 => Err(Failure::input(status, detail)),
            401 => Err(Failure::new(format_args!("{status}: the service does not know the token; check {TOKEN}"))),
            _ if body["fresh_solve"].is_string() => {
                Err(Failure::new(format_args!("{detail} `skymarshal case revise` solves it afresh.")))
            }
            _ => Err(Failure::new(format_args!("{status}: {detail}"))),
        }
    }

    fn unreachable(&self, error: reqwest::Error) -> Failure {
        let error = error.without_url();
        Failure::new(format_args!("no answer from {}: {error}; start skymarshal serve, or check --url", self.url))
    }
}
