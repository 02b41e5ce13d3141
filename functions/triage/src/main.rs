fn main() -> std::process::ExitCode {
    skymarshal_shared::lambda::start(&|environment| {
        Ok(encoder::carried_by(environment)?.serve(skymarshal_triage::handle))
    })
}
