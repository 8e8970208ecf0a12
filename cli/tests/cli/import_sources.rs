//! Import of Swagger 2.0, and of documents that have many files.

use serde_json::json;

use crate::harness::Desk;
use crate::import_openapi::keys;

const SWAGGER: &str = r##"
swagger: "2.0"
host: example.com
basePath: /v2
securityDefinitions: {login: {type: basic}}
parameters:
  Id: {name: id, in: path, required: true, type: integer}
responses:
  Loan: {description: It., schema: {$ref: "#/definitions/Loan"}}
definitions:
  Loan: {required: [due], properties: {due: {type: string, x-nullable: true}}}
paths:
  /loans/{id}:
    parameters: [$ref: "#/parameters/Id"]
    get:
      operationId: get
      parameters:
        - {name: a, in: query, type: array, items: {type: string}}
        - {name: b, in: query, type: array, items: {type: string}, collectionFormat: multi}
        - {name: c, in: query, type: array, items: {type: string}, collectionFormat: pipes}
      responses: {200: {$ref: "#/responses/Loan"}}
    put:
      operationId: put
      parameters: [{name: loan, in: body, schema: {$ref: "#/definitions/Loan"}}]
    post:
      operationId: post
      parameters: [{name: scan, in: formData, type: file, required: true}, {name: note, in: formData, type: string}]
      responses: {200: {schema: {type: file}}}
"##;

#[test]
fn swagger_is_read_as_openapi() {
    let desk = Desk::new();
    (desk.write("api.yaml", SWAGGER).run("import api.yaml --out shop").exits(0))
        .says("the document says https://example.com/v2")
        .says("`user:password`");
    let [get, put, post] = ["get", "put", "post"].map(|name| desk.manifest(name));
    assert_eq!(get["http"]["query"], json!({"a": {"explode": false}, "c": {"style": "pipe_delimited"}}));
    assert_eq!(
        (&get["input"]["properties"]["id"], &get["output"]),
        (&json!({"type": "integer"}), &json!({"$ref": "Loan"}))
    );
    assert_eq!(put["input"]["properties"]["due"], json!({"type": ["string", "null"]}));
    assert_eq!(put["input"]["required"], json!(["id", "due"]));
    assert_eq!((&post["http"]["body"]["format"], &post["output"]), (&json!("multipart"), &json!(null)));
    assert_eq!(keys(&post["input"]["properties"]), ["id", "note", "scan", "scan_filename"]);
}

#[test]
fn any_part_of_a_document_may_be_a_file_of_its_own() {
    let desk = Desk::new();
    for (path, text) in [
        (
            "api.yaml",
            "{openapi: 3.0.3, paths: {$ref: paths/all.yaml}, components: {schemas: {$ref: schemas.json}}}",
        ),
        ("paths/all.yaml", "{/loans: {$ref: '#/x-loans'}, x-loans: {post: {$ref: 'add loan.yml'}}}"),
        (
            "paths/add loan.yml",
            "{operationId: add, parameters: {$ref: '../shared.yaml#/Paging'}, responses: {$ref: '../shared.yaml#/Answers'},\
             requestBody: {content: {application/json: {schema: {$ref: '../api.yaml#/components/schemas/Loan'}}}}}",
        ),
        (
            "shared.yaml",
            "{Paging: [$ref: '#/Limit'], Limit: {name: limit, in: query},\
             Answers: {200: {content: {application/json: {schema: {$ref: types/one.yaml}}}}}}",
        ),
        ("schemas.json", r#"{"Loan": {"$ref": "./types/one.yaml"}}"#),
        ("types/one.yaml", "properties: {due: {type: string}, renews: {$ref: '#'}}"),
    ] {
        desk.write(&format!("docs/{path}"), text);
    }
    desk.run("import docs/api.yaml --out shop").exits(0);
    let tool = desk.manifest("add");
    assert_eq!(keys(&tool["input"]["properties"]), ["due", "limit", "renews"]);
    assert_eq!(tool["output"], json!({"$ref": "Loan"}));
    assert_eq!(keys(&desk.yaml("shop/catalog.yaml")["types"]), ["Loan"]);

    desk.write("docs/shared.yaml", "a: 1\nb: [")
        .run("import docs/api.yaml --out other")
        .exits(1)
        .says("shared.yaml:2");
}

#[test]
fn no_reference_leaves_the_folder_and_no_tool_loses_its_arguments_in_silence() {
    let desk = Desk::new();
    desk.write("outside.yaml", "{name: secret, in: query}")
        .write("docs-2/a.yaml", "{name: secret, in: query}");
    desk.write("docs/notes.txt", "{name: secret, in: query}").write("docs/empty.yaml", "{}");
    let absolute = desk.path("outside.yaml").display().to_string();
    let mut cases = vec![
        ("../outside.yaml", "is outside the document's folder"),
        ("%2e%2e/outside.yaml", "is outside the document's folder"),
        ("..%2Foutside.yaml", "is outside the document's folder"),
        ("../docs-2/a.yaml", "is outside the document's folder"),
        (&absolute, "is outside the document's folder"),
        ("notes.txt", "is no .json, .yaml or .yml file"),
        ("absent.yaml", "does not exist"),
        ("empty.yaml#/Limit", "empty.yaml has nothing at `/Limit`"),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(desk.path("outside.yaml"), desk.path("docs/link.yaml")).unwrap();
        cases.push(("link.yaml", "is outside the document's folder"));
    }
    for (reference, cause) in cases {
        for operation in [json!({"parameters": [{"$ref": reference}]}), json!({"$ref": reference})] {
            for version in [("openapi", "3.1.0"), ("swagger", "2.0")] {
                let document = json!({version.0: version.1, "paths": {"/a": {"get": operation}}});
                desk.write("docs/api.json", document.to_string());
                desk.run("import docs/api.json --out shop").exits(1).says(cause);
            }
        }
    }
}
