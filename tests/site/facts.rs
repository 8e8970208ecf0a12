//! The errors-and-limits page states each fact of a service's contract, in each language.

use serde_json::{Value, json};
use toolcat_codegen::internal::model::{Catalog, SignIn};

use crate::{LANGUAGES, PAPEROFFICE, PUBLICWWW, files, load, server};

/// Parts that stand on one line, between ` … `. It is one for all languages, or one for each.
type Fact = &'static [&'static str];

const OF_BOTH: &[Fact] = &[
    &["`isError: true` … `structuredContent`"],
    &["\"error_code\":"],
    &["| `error_code` <"],
    &["| `code` < … `error_code`"],
    &["| `message` <"],
    &["| `details` <"],
    &["| `hint` <"],
    &["| `retryable` <"],
    &["| `http_status` <"],
    &["| `details.error_code` <"],
    &["| `details.http_status` <"],
    &["| `details.retryable` <"],
    &["| `details.suggested_backoff_ms` <"],
    &["| `details.validation_errors` <"],
    &["retry_safe` … twice", "retry_safe` … два пъти", "retry_safe` … dos veces", "retry_safe` … двічі"],
    &["| 401 … `WWW-Authenticate`"],
    &[
        "| 503 … 2 to 5 seconds … `Retry-After`",
        "| 503 … `Retry-After` … от 2 до 5",
        "| 503 … `Retry-After` … de 2 a 5",
        "| 503 … `Retry-After` … від 2 до 5",
    ],
    &["refused call uses up nothing", "не изразходва нищо", "no consume nada", "нічого не витрачає"],
    &[
        "shares an account's limits … REST API",
        "общи за MCP … REST API",
        "comparte los límites … API REST",
        "спільні для MCP … REST API",
    ],
    &[
        "sign in again … 401 | … deleted",
        "влезете отново … 401 | … изтрит",
        "vuelva a iniciar sesión … 401 | … eliminado",
        "увійти знову … 401 | … видалений",
    ],
];

const OF_OAUTH: &[Fact] = &[
    &[
        "| OAuth … | … dynamic registration",
        "| OAuth … | … динамична регистрация",
        "| OAuth … | … registro dinámico",
        "| OAuth … | … динамічної реєстрації",
    ],
    &[
        "consent page | … metadata … Nothing was granted",
        "съгласие … | … метаданни … Не е предоставен",
        "consentimiento | … metadatos … No se ha concedido",
        "згоди … | … метаданими … не надано",
    ],
];

const OF_PAPEROFFICE: &[Fact] = &[
    &["| `WORKSPACE_ACCESS_DENIED` … | 403 | … `details.workspace_id` … `po_workspaces_list`"],
    &[
        "not an error … `FILE_UPLOAD_REQUIRED` … not billed",
        "а не грешка … `FILE_UPLOAD_REQUIRED` … не се таксува",
        "no un error … `FILE_UPLOAD_REQUIRED` … no se factura",
        "а не помилку … `FILE_UPLOAD_REQUIRED` … не оплачується",
    ],
    &["| [`po_extraction_text`] … `document_id` … `file`"],
    &[
        "8 calls … MCP session … `SESSION_BUSY`",
        "8 извиквания … MCP сесия … `SESSION_BUSY`",
        "8 llamadas … sesión MCP … `SESSION_BUSY`",
        "8 викликів … сеанс MCP … `SESSION_BUSY`",
    ],
    &[
        "24 calls … token … `ACCOUNT_BUSY`",
        "24 извиквания … токен … `ACCOUNT_BUSY`",
        "24 llamadas … token … `ACCOUNT_BUSY`",
        "24 виклики … токен … `ACCOUNT_BUSY`",
    ],
    &[
        "waiting for a slot count",
        "Отчитат се и … чакат",
        "También cuentan … esperan",
        "Враховуються й … чекають",
    ],
    &["up to 4 calls", "до 4 извиквания", "hasta 4 llamadas", "до 4 викликів"],
    &[
        "15 seconds … first come … `SESSION_BUSY`",
        "15 секунди по реда … `SESSION_BUSY`",
        "15 segundos, por orden … `SESSION_BUSY`",
        "15 секунд у порядку … `SESSION_BUSY`",
    ],
    &["300 milliseconds", "300 милисекунди", "300 milisegundos", "300 мілісекунд"],
    &[
        "[`po_knowledge_graph_ask`] … 1 call … refused at once … 500 milliseconds … 2 minutes",
        "[`po_knowledge_graph_ask`] … 1 извикване … отхвърля веднага … 500 милисекунди … 2 минути",
        "[`po_knowledge_graph_ask`] … 1 llamada … de inmediato … 500 milisegundos … 2 minutos",
        "[`po_knowledge_graph_ask`] … 1 виклик … одразу відхиляється … 500 мілісекунд … 2 хвилини",
    ],
    &["`Mcp-Session-Id` … `stdio`"],
    &[
        "2026-07-28 … per access token",
        "2026-07-28 … на токен",
        "2026-07-28 … por token",
        "2026-07-28 … на токен",
    ],
    &[
        "does not apply to revision 2026-07-28",
        "не важи за версия 2026-07-28",
        "no se aplica a la revisión 2026-07-28",
        "не діє у версії 2026-07-28",
    ],
    &[
        "| 5 calls a second<br>30 calls a minute<br>100 calls an hour<br>500 calls a day … | Unlimited |",
        "| 5 извиквания в секунда<br>30 извиквания в минута<br>100 извиквания на час<br>500 извиквания на ден … | Без ограничение |",
        "| 5 llamadas por segundo<br>30 llamadas por minuto<br>100 llamadas por hora<br>500 llamadas al día … | Sin límite |",
        "| 5 викликів на секунду<br>30 викликів на хвилину<br>100 викликів на годину<br>500 викликів на день … | Без обмежень |",
    ],
    &["limited by its balance", "ограничен от баланса", "limitado por su saldo", "обмежений балансом"],
    &["- … `INSUFFICIENT_CREDITS` … 402"],
    &["| `TRANSIENT_TRANSPORT_ERROR` … | 429 | … `retry_after` … (#rates)"],
    &[
        "reserved before … settled once",
        "резервира преди … еднократно",
        "se reserva antes … una sola vez",
        "резервується перед … один раз",
    ],
    &[
        "base cost … 1 credit",
        "Базовата цена … 1 кредит",
        "coste base … 1 crédito",
        "Базова вартість … 1 кредит",
    ],
    &["depends on the work", "зависи от обема", "depende del trabajo", "залежить від обсягу"],
    &[
        "notice | Not charged | Not counted",
        "известие | Не се таксуват | Не се отчита",
        "aviso | No se cobran | No cuenta",
        "сповіщенням | Не списуються | Не зараховується",
    ],
    &[
        "| Success … | Charged | Counted",
        "| Успех … | Таксуват се | Отчита се",
        "| Éxito … | Se cobran | Cuenta",
        "| Успіх … | Списуються | Зараховується",
    ],
    &[
        "cancels | Charged for the work",
        "отменено от клиента | Таксуват се за",
        "cancela | Se cobran por",
        "скасоване клієнтом | Списуються за",
    ],
    &[
        "time limit | Not charged | Counted",
        "лимит | Не се таксуват | Отчита се",
        "tiempo | No se cobran | Cuenta",
        "час | Не списуються | Зараховується",
    ],
    &["end unpaid … 60", "без таксуване … 60", "sin cobrarse … 60", "без оплати … 60"],
    &["after 90 seconds", "след 90 секунди", "de 90 segundos", "через 90 секунд"],
    &["- … `WRITE_OUTCOME_UNKNOWN` … `TRANSLATION_IN_PROGRESS` … `retry_safe: false`"],
    &["[`po_documents_upload_files`] … `files` … 10 … `/chatgpt`"],
    &["[`po_pdf_merge`] … `document_ids` …  2 "],
    &["[`po_documents_search`] … `page_size` … 500"],
    &["[`po_workspaces_list`] … `page_size` … 200"],
    &["[`po_trash_list`] … `page_size` … 10 … 200"],
    &[
        "out of range is refused",
        "извън диапазона се отхвърля",
        "fuera del intervalo se rechaza",
        "поза діапазоном відхиляється",
    ],
    &[
        "download_link`] … 10 minutes",
        "download_link`] … 10 минути",
        "download_link`] … 10 minutos",
        "download_link`] … 10 хвилин",
    ],
    &["claim`] … 15 minutes", "claim`] … 15 минути", "claim`] … 15 minutos", "claim`] … 15 хвилин"],
];

const OF_PUBLICWWW: &[Fact] = &[
    &["| `empty_query` … | 400 |"],
    &["`search` … `snippets` … `true` | 20 |"],
    &[
        "`search` otherwise | 1,000 |",
        "`search` в останалите случаи | 1000 |",
        "`search` en los demás casos | 1000 |",
        "`search` в інших випадках | 1\u{a0}000 |",
    ],
    &["× … `page_too_deep`"],
    &[
        "per account is 10 calls a minute",
        "на акаунт е 10 извиквания в минута",
        "por cuenta es de 10 llamadas por minuto",
        "на обліковий запис становить 10 викликів на хвилину",
    ],
    &["all its access tokens", "всички негови токени", "todos sus tokens", "усіма його токенами"],
    &["- … `too_many_requests` … `retry_after`"],
    &[
        "| Daily quota … | 100 |",
        "| Дневна квота … | 100 |",
        "| Cuota diaria … | 100 |",
        "| Денний ліміт … | 100 |",
    ],
    &[
        "| Daily quota … | 10 |",
        "| Дневна квота … | 10 |",
        "| Cuota diaria … | 10 |",
        "| Денний ліміт … | 10 |",
    ],
    &[
        "`quota_exceeded` … `resets_at` … midnight UTC",
        "`quota_exceeded` … `resets_at` … полунощ по UTC",
        "`quota_exceeded` … `resets_at` … medianoche UTC",
        "`quota_exceeded` … `resets_at` … північ за UTC",
    ],
    &["- … `snippet_quota_exceeded`"],
    &[
        "do not need a quota still work",
        "не се нуждаят от дадена квота, работят",
        "no necesitan una cuota siguen",
        "ліміт не потрібен, працюють",
    ],
    &["spends none of the others", "нито една от останалите", "ninguna de las demás", "жодного з інших"],
    &["| Given back |", "| Връща се |", "| Se devuelve |", "| Повертається |"],
    &["`account` shows", "`account` показва", "`account` muestra", "`account` показує"],
];

fn assert_states(catalog: &Catalog, facts: &[Fact]) {
    let docs = files(catalog, "docs/");
    let mut missing = Vec::new();
    for (at, language) in LANGUAGES.into_iter().enumerate() {
        let page = &docs[&format!("{language}/errors-and-limits.md")];
        for fact in OF_BOTH.iter().chain(facts).map(|fact| fact[at % fact.len()]) {
            let states =
                |line| fact.split(" … ").try_fold(line, |rest: &str, part| Some(rest.split_once(part)?.1));
            if page.lines().find_map(states).is_none() {
                missing.push((language, fact));
            }
        }
    }
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn the_page_of_paperoffice_states_its_contract() {
    assert_states(&load(PAPEROFFICE), OF_PAPEROFFICE);
}

#[test]
fn the_page_of_publicwww_states_its_contract() {
    assert_states(&load(PUBLICWWW), OF_PUBLICWWW);
}

#[test]
fn trouble_with_oauth_is_explained_only_where_it_is_declared() {
    let mut catalog = load(PUBLICWWW);
    for (path, page) in files(&catalog, "docs/en/") {
        let untrue = ["OAuth", "registration", "balance", "credit", "Unlimited\n", "Free\n"];
        assert!(!untrue.iter().any(|word| page.contains(word)), "{path}");
    }
    catalog.site.access = Some(SignIn { tokens: true, oauth: true });
    assert_states(&catalog, OF_OAUTH);
}

#[test]
fn the_summary_is_short_and_no_page_has_a_raw_placeholder_or_phrase() {
    for folder in [PAPEROFFICE, PUBLICWWW] {
        let docs = files(&load(folder), "docs/");
        let page = &docs["en/errors-and-limits.md"];
        let summary = page.split_once("<a id=\"errors\">").unwrap().0;
        assert!(summary.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count() < 500);
        assert!(page.matches("30 calls a minute").count() <= 1);
        for (path, page) in &docs {
            assert!(
                !["{wait", "{resets_at", "docs.", "site."]
                    .iter()
                    .any(|raw| page.contains(&format!(" {raw}")) || page.contains(&format!("`{raw}"))),
                "{path}"
            );
        }
    }
}

#[test]
fn a_tools_page_has_every_limit_that_applies_to_it() {
    let page = files(&load(PUBLICWWW), "docs/").remove("en/tools/search.md").unwrap();
    let facts = [
        "- **Daily quota “Searches”:** 100 (plan “Free”); 5,000 (plan “Paid”)",
        "- **Rate limit:** 10 calls a minute",
        "- **Endpoints:** `/mcp`",
        "Maximum: 1,000 (plan “Free”) or 10,000 (plan “Paid”)",
        "| Daily quota “Searches with snippets” | 10 | 500 |",
        "#error-quota_exceeded) | 429 | From midnight UTC |",
    ];
    facts.into_iter().for_each(|fact| assert!(page.contains(fact), "{fact} in {page}"));
    let page = files(&load(PAPEROFFICE), "docs/").remove("en/tools/po_knowledge_graph_ask.md").unwrap();
    for fact in [
        "8 calls at once per MCP session",
        "500 calls a day",
        "| 429 | After 300 milliseconds to 500 milliseconds | No |",
    ] {
        assert!(page.contains(fact), "{fact} in {page}");
    }
}

#[test]
fn a_translated_page_has_no_english_but_identifiers() {
    let english =
        [" the ", " of ", " is ", " and ", " per ", "required", "optional", "string", "integer", "default"];
    for folder in [PAPEROFFICE, PUBLICWWW] {
        for (path, page) in files(&load(folder), "docs/").iter().filter(|file| !file.0.starts_with("en/")) {
            // Code stands between backticks, in a line and in a block alike.
            let prose = page.split('`').step_by(2).collect::<String>();
            let found: Vec<_> = english.iter().filter(|word| prose.contains(**word)).collect();
            assert!(found.is_empty(), "{found:?} in {path}");
        }
    }
}

#[tokio::test]
async fn one_number_in_a_manifest_reaches_the_docs_the_description_and_the_server() {
    for calls in [3, 7] {
        let endpoints = LANGUAGES.map(|language| format!("{language}: {{language: {language}}}")).join(", ");
        let catalog = format!("format: 1\nname: a\nlanguages: [en, bg, es, uk]\nendpoints: {{{endpoints}}}");
        let tool = format!("name: find\ndescription: Finds.\nrate: {calls}/hour");
        let catalog =
            toolcat_codegen::internal::load_texts(&[("catalog.yaml", catalog), ("tools/find.yaml", tool)]);
        let catalog = catalog.unwrap().catalog;
        let (docs, server) = (files(&catalog, ""), server(&catalog));
        for language in LANGUAGES {
            let listed = server.client().with_endpoint(language).unwrap().list_tools().await.unwrap();
            let sentence = listed[0]["description"].as_str().unwrap().strip_prefix("Finds.\n\n").unwrap();
            assert!(sentence.contains(&format!(": {calls} ")), "{sentence}");
            for page in ["docs/*/tools/find.md", "docs/*/errors-and-limits.md", "site/*/tools/find.html"] {
                assert!(docs[&page.replace('*', language)].contains(sentence), "{page} in {language}");
            }
        }
        for call in 0..=calls {
            let result = server.client().call("find", json!({})).await.unwrap();
            assert_eq!(result.error_code(), (call == calls).then_some("RATE_LIMITED"));
        }
    }
}

#[tokio::test]
async fn the_example_of_an_error_is_what_the_server_sends() {
    let catalog = load(PUBLICWWW);
    let page = files(&catalog, "docs/").remove("en/tools/search.md").unwrap();
    let shown = page.rsplit_once("```json").unwrap().1.trim_end().trim_end_matches('`');
    let sent = server(&catalog).client().call("search", json!({})).await.unwrap();
    assert_eq!(sent.structured, serde_json::from_str::<Value>(shown).unwrap());
}
