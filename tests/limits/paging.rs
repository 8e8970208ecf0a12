//! Page sizes and depths that depend on the plan and the arguments.

use serde_json::json;
use tokio::time::sleep;

use crate::harness::*;

#[tokio::test(start_paused = true)]
async fn a_page_is_bounded_by_the_plan_and_never_clamped() {
    let site = Site::new();
    for (plan, arguments, expected, limit) in [
        ("amateur", json!({"page_size": 10, "page": 3}), "ok", None),
        ("amateur", json!({"page_size": 10, "page": 4}), "PAGE_TOO_DEEP", Some(30)),
        ("amateur", json!({"page": 6}), "ok", None),
        ("amateur", json!({"page": 7.0}), "PAGE_TOO_DEEP", Some(30)),
        ("club", json!({"page_size": 40, "page": 3}), "ok", None),
        ("club", json!({"page_size": 11, "page": 11}), "PAGE_TOO_DEEP", Some(120)),
        ("club", json!({"page_size": 15, "faint": true}), "ok", None),
        ("club", json!({"page_size": 16, "faint": true}), "PAGE_TOO_DEEP", Some(15)),
    ] {
        let result = call(&site.ada(plan), "stars", arguments.clone()).await;
        let found = result.is_error.then(|| details(&result)["limit"].as_u64().unwrap());
        assert_eq!((code(&result), found), (expected, limit), "{plan} {arguments}");
        sleep(seconds(1)).await;
    }
    for size in [0, 11, 999] {
        let refused = call(&site.ada("amateur"), "stars", json!({"page_size": size})).await;
        assert_eq!(code(&refused), "INVALID_ARGUMENTS");
        let message = refused.structured["message"].to_string();
        assert!(message.contains("page_size") && message.contains("10"), "{message}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_huge_page_number_does_not_wrap_around() {
    let site = Site::new();
    let route = site.server.limiter().tool_route("stars").unwrap();
    for page in [json!(1_u64 << 63), json!(1e30)] {
        let arguments = json!({"page": page, "page_size": 2});
        let refused =
            route.admit(&toolcat::Caller::new("ada", "ada-1"), arguments.as_object().unwrap()).await;
        assert_eq!(refused.unwrap_err().cause, toolcat::Cause::PageTooDeep { limit: 30 });
    }
}
