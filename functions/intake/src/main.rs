fn main() -> std::process::ExitCode {
    skymarshal_shared::lambda::start(&|environment| {
        let cases = environment.cases()?;
        Ok(environment.serve(move |_, batch| skymarshal_intake::handle(cases.clone(), batch)))
    })
}
