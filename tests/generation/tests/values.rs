//! Values on their way through compiled types.

use std::net::Ipv4Addr;
use std::time::Duration;

use toolcat::serde_json::{from_str, from_value, json};
use toolcat::{Maybe, Value};

use crate::cases::echo::input::Contact;
use crate::cases::{answer, echo, later, types};
use crate::handlers::{call, client};

async fn assert_echoes(arguments: Value) {
    assert_eq!(call("echo", arguments.clone()).await.structured, arguments);
}

/// The text of the error.
async fn assert_refused(arguments: Value) -> String {
    let result = call("echo", arguments.clone()).await;
    assert_eq!(result.error_code(), Some("INVALID_ARGUMENTS"), "{arguments}");
    result.text().to_owned()
}

#[tokio::test]
async fn length_counts_characters() {
    assert_echoes(json!({"word": "София"})).await;
    assert_refused(json!({"word": "Їж"})).await;
}

#[tokio::test]
async fn patterns_mean_what_ecmascript_says_and_never_run_long() {
    assert_echoes(json!({"ascii": "Sofia_1"})).await;
    assert_refused(json!({"ascii": "София"})).await;
    assert_refused(json!({"nested": "a".repeat(5000) + "b"})).await;
}

#[tokio::test]
async fn integers_keep_their_bounds() {
    assert_refused(json!({"rows": 0})).await;
    assert_refused(json!({"rows": 501})).await;
    assert_echoes(json!({"rows": 500, "count": 5_000_000_000_u64})).await;
    let whole = call("echo", json!({"rows": 500.0, "port": 80.0, "count": 1e18})).await;
    assert_eq!(whole.structured, json!({"rows": 500, "port": 80, "count": 10_u64.pow(18)}));
}

#[tokio::test]
async fn no_digit_is_lost() {
    for number in [json!(u64::MAX), json!(i64::MIN), json!((1_u64 << 53) + 1)] {
        assert_echoes(json!({"id": number, "amount": number})).await;
    }
    assert_echoes(json!({"amount": 0.1 + 0.2})).await;
    for rounded in ["18446744073709551617", "-9223372036854775809"] {
        let text = assert_refused(json!({"id": from_str::<Value>(rounded).unwrap()})).await;
        assert!(text.contains("to 18446744073709551615"), "{text}");
    }
}

#[tokio::test]
async fn names_that_collide_or_are_keywords_stay_as_they_are_on_the_wire() {
    for sort in ["a-b", "a_b", "aB", "", "-a", "1", "ALL"] {
        assert_echoes(json!({"sort": sort})).await;
    }
    assert_echoes(
        json!({"userId": "a", "user_id": "b", "self": "c", "crate": "d", "type": "e", "град": "f"}),
    )
    .await;
    assert_echoes(json!({"result": {"ok": true, "some": "None"}})).await;
    assert_echoes(json!({"properties": {"required": true, "$ref": "#", "description": "text"}})).await;
}

#[tokio::test]
async fn a_type_can_hold_itself() {
    let tree = json!({"name": "a", "next": {"name": "b", "children": [{"name": "c"}]}});
    assert_echoes(json!({"tree": tree, "forest": [[], [[]]]})).await;
    let next: Box<types::Node> = from_value::<types::Node>(tree).unwrap().next.unwrap();
    assert_eq!(next.children, Some(vec![types::Node::new("c".to_owned())]));

    let tools = client().list_tools().await.unwrap();
    assert!(tools[0]["inputSchema"].get("$defs").is_none(), "answer reaches no definition");
}

#[tokio::test]
async fn a_required_field_that_is_unset_is_null_and_an_optional_one_is_left_out() {
    assert_eq!(call("answer", json!({"with": "unset"})).await.structured, json!({"next": null}));
}

#[tokio::test]
async fn absent_is_told_from_null() {
    let note = |arguments| from_value::<echo::Input>(arguments).unwrap().note;
    assert_eq!(note(json!({})), Maybe::Absent);
    assert_eq!(note(json!({"note": null})), Maybe::Null);
    assert_eq!(note(json!({"note": "a"})), Maybe::Value("a".to_owned()));
    assert_echoes(json!({"note": null, "anything": null, "hosts": null})).await;
}

#[test]
fn defaults_are_applied_unless_a_rule_tests_for_the_key() {
    let input: later::Input = from_value(json!({})).unwrap();
    assert_eq!(input, later::Input::default());
    assert_eq!((input.order, input.limit, input.page_size), (later::input::Order::Old, Some(25), 20));
    assert_eq!((input.fields, input.id), (vec!["title".to_owned()], None));
    assert_eq!(from_value::<later::Input>(json!({"limit": null})).unwrap().limit, None);
}

#[tokio::test]
async fn what_has_no_field_is_kept() {
    assert_echoes(json!({"point": [1], "labels": {"main": "a", "other": 2}})).await;
    assert_echoes(json!({"point": [1, "a", null, {}]})).await;
}

#[test]
fn a_union_takes_the_variant_that_knows_the_keys() {
    let contact = from_value(json!({"phone": "1", "at": "home"})).unwrap();
    let Contact::Object2(contact) = contact else { panic!("{contact:?}") };
    assert_eq!((contact.phone.as_deref(), &contact.extra["at"]), (Some("1"), &json!("home")));
}

#[tokio::test]
async fn what_the_users_type_refuses_is_an_invalid_argument() {
    assert_echoes(json!({"host": "192.0.2.1", "hosts": ["192.0.2.2"], "port": 65535})).await;
    assert_eq!(
        from_value::<echo::Input>(json!({"host": "127.0.0.1"})).unwrap().host,
        Some(Ipv4Addr::LOCALHOST)
    );
    assert!(assert_refused(json!({"host": "nowhere"})).await.contains("/host"));
    assert!(assert_refused(json!({"port": 65536})).await.contains("from 0 to 65535"));
}

#[test]
fn deserializing_passes_over_unknown_keys_and_says_where_a_fault_is() {
    let node = from_value::<types::Node>(json!({"name": "a", "next": null, "age": 3}));
    assert_eq!(node.unwrap(), types::Node::new("a".to_owned()));
    let error = from_value::<types::Node>(json!({"name": "a", "children": [{"name": "b"}, {"name": 1}]}));
    assert_eq!(error.unwrap_err().to_string(), "/children/1/name: Expected a string.");
}

#[test]
fn limits_are_constants() {
    let seconds = Duration::from_secs;
    assert_eq!((answer::CONCURRENCY, answer::QUEUE), (2, Duration::from_millis(1500)));
    assert_eq!((answer::TIMEOUT, answer::LINK_LIFETIME), (seconds(90), seconds(600)));
    assert_eq!(answer::RATES, [(50, seconds(1)), (600, seconds(60))]);
    assert_eq!([answer::CREDITS, answer::CREDITS_PER_UNIT, answer::MAX_CREDITS], [1, 2, 101]);
    assert_eq!([later::MIN_PAGE_SIZE, later::DEFAULT_PAGE_SIZE, later::MAX_PAGE_SIZE], [10, 20, 200]);
}

#[tokio::test]
async fn a_whole_input_or_output_can_hold_the_users_own_type() {
    assert_eq!(call("hosts", json!({"web": "10.0.0.1"})).await.structured, json!({"web": "::ffff:10.0.0.1"}));
    assert_eq!(call("ports", json!({"web": "10.0.0.1:80"})).await.text(), "80");
    for tool in ["hosts", "ports"] {
        assert_eq!(call(tool, json!({"web": "nowhere"})).await.error_code(), Some("INVALID_ARGUMENTS"));
    }
}
