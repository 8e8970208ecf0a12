//! Generated Rust: what it holds, what it refuses, and what the compiler says of its misuse.

mod errors;
mod handlers;
mod random;
mod readme;
mod source;
mod values;
mod workflow;

toolcat::include_catalog!("cases");

/// The examples of the manual, which `build.rs` takes from its pages.
mod manual {
    mod guards {
        include!(concat!(env!("OUT_DIR"), "/guards.rs"));
    }

    mod handlers {
        include!(concat!(env!("OUT_DIR"), "/handlers.rs"));
    }

    mod jobs {
        include!(concat!(env!("OUT_DIR"), "/jobs.rs"));
    }

    mod questions {
        include!(concat!(env!("OUT_DIR"), "/questions.rs"));
    }

    mod resources {
        include!(concat!(env!("OUT_DIR"), "/resources.rs"));
    }

    mod types {
        include!(concat!(env!("OUT_DIR"), "/types.rs"));
    }
}

#[test]
fn misuse_is_explained_by_the_compiler() {
    trybuild::TestCases::new().compile_fail("tests/misuse/*.rs");
}
