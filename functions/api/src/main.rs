use skymarshal_shared::{Uploads, lambda};

fn main() -> std::process::ExitCode {
    lambda::start(&|environment| {
        let uploads = std::env::var("UPLOAD_BUCKET").ok().map(|name| Uploads::new(environment.config().clone(), name));
        Ok(skymarshal_api::serve_with(encoder::carried_by(environment)?.cases()?, uploads))
    })
}
