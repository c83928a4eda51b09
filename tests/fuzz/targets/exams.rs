#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    moriarty::fuzz::exams::check(input);
});
