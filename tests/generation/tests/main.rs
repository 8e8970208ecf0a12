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
        include!(concat!(env!("OUT_DIR"), "/office.rs"));
    }

    mod handlers {
        include!(concat!(env!("OUT_DIR"), "/library.rs"));
    }

    mod jobs {
        include!(concat!(env!("OUT_DIR"), "/scanner.rs"));
    }

    mod long_job {
        include!(concat!(env!("OUT_DIR"), "/reports.rs"));
    }

    mod questions {
        include!(concat!(env!("OUT_DIR"), "/bindery.rs"));
    }

    mod resources {
        include!(concat!(env!("OUT_DIR"), "/archive.rs"));
    }

    mod safe_retries {
        include!(concat!(env!("OUT_DIR"), "/orders.rs"));
    }

    mod tenants {
        include!(concat!(env!("OUT_DIR"), "/tracker.rs"));
    }

    mod types {
        include!(concat!(env!("OUT_DIR"), "/shapes.rs"));
    }
}

/// The programs on the crates' front pages.
mod front_pages {
    mod macros {
        include!(concat!(env!("OUT_DIR"), "/club.rs"));
    }

    #[expect(dead_code, reason = "its `main` would serve the test's own input")]
    mod runtime {
        include!(concat!(env!("OUT_DIR"), "/greeter.rs"));
    }
}

#[test]
fn misuse_is_explained_by_the_compiler() {
    trybuild::TestCases::new().compile_fail("tests/misuse/*.rs");
}
