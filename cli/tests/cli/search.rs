//! Discovery on the tools of 60 real servers, all in one catalog; and the search of the site.

use serde_json::{Value, json};
use toolcat::ServerBuilder;
use toolcat_test_support::{node, repo_root, shared};

use crate::harness::Desk;

/// Each set, with how many requests it has and for how many the right tool must be among the first five.
const REQUESTS: [(&str, usize, usize); 2] =
    [(include_str!("search_requests.tsv"), 100, 90), (include_str!("search_requests_unseen.tsv"), 50, 38)];

#[test]
#[ignore = "needs ../shared"]
fn the_list_is_small_and_a_search_finds_the_right_tool_among_all_real_ones() {
    let desk = Desk::new();
    for file in std::fs::read_dir(shared("corpus/tools")).unwrap().map(|entry| entry.unwrap().path()) {
        if let Some(server) = file.file_name().unwrap().to_str().unwrap().strip_suffix(".json") {
            desk.write("tools.json", std::fs::read(&file).unwrap());
            desk.run(&format!("import tools.json --out shop --prefix {server}")).exits(0);
        }
    }
    desk.write("shop/catalog.yaml", desk.read("shop/catalog.yaml") + "endpoints: {mcp: {discovery: true}}\n");
    let catalog = toolcat_codegen::internal::load(desk.path("shop")).unwrap().catalog;
    let unused = async |_, _| unreachable!("no tool is called");
    let server =
        ServerBuilder::from_fn(toolcat_codegen::internal::emit::bundle(&catalog), unused).build().unwrap();
    assert_eq!(server.contract().endpoints[0].tools.len(), 1157);

    let (client, runtime) = (server.client(), tokio::runtime::Builder::new_current_thread().build().unwrap());
    let bytes = Value::from(runtime.block_on(client.list_tools()).unwrap()).to_string().len();
    println!("the list has {bytes} bytes");
    assert!(bytes < 4000);
    for (requests, count, least) in REQUESTS {
        let mut ranks = Vec::new();
        for (request, right) in requests.lines().filter_map(|line| line.split_once('\t')) {
            let right: Vec<_> = right.split(' ').map(|tool| tool.replace(':', "_")).collect();
            assert!(right.iter().all(|name| server.contract().tool_index(name).is_some()), "{right:?}");
            let found =
                runtime.block_on(client.call("search_tools", json!({"query": request, "limit": 5}))).unwrap();
            let names = Vec::from_iter(
                found.structured["tools"].as_array().unwrap().iter().map(|tool| &tool["name"]),
            );
            let rank = names.iter().position(|name| right.iter().any(|right| *name == right));
            if rank.is_none() {
                println!("missed: {request}: {}", json!(names));
            }
            ranks.push(rank);
        }
        let (first, among_five) =
            (ranks.iter().filter(|rank| **rank == Some(0)).count(), ranks.iter().flatten().count());
        println!("of {count}, the right tool is first for {first}, and among five for {among_five}");
        assert!(ranks.len() == count && among_five >= least);
    }
}

#[test]
#[ignore = "needs ../shared, Node and Chromium"]
fn the_sites_search_finds_its_target_in_four_languages() {
    let desk = Desk::new();
    for (name, file) in [("github", "tools/github.json"), ("qdrant", "openapi/qdrant.json")] {
        desk.write("source.json", std::fs::read(shared("corpus").join(file)).unwrap());
        desk.run(&format!("import source.json --out catalogs/{name}")).exits(0);
        desk.run(&format!("generate catalogs/{name} --out {name}")).exits(0);
    }
    for name in ["paperoffice", "publicwww"] {
        let catalog =
            toolcat_codegen::internal::load(repo_root().join("catalog").join(name)).unwrap().catalog;
        let files = toolcat_codegen::internal::emit::docs(&catalog);
        for file in files {
            desk.write(&format!("{name}/{}", file.path), file.bytes);
        }
    }
    let output = node().arg("site-search.ts").arg(desk.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let outcomes: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    let within =
        |most| outcomes.iter().filter(move |outcome| (1..=most).contains(&outcome["rank"].as_u64().unwrap()));
    outcomes.iter().filter(|outcome| outcome["rank"] != 1).for_each(|outcome| println!("{outcome}"));
    println!("of {}, {} are first, and {} among five", outcomes.len(), within(1).count(), within(5).count());
    assert!(outcomes.len() == 200 && within(5).count() >= 190);
    for query in
        ["merge pull reqeust", "mergePullRequest", "restaurar documentos", "видалити документ", "geo_radius"]
    {
        assert!(within(1).any(|outcome| outcome["query"] == query), "{query}");
    }
}
