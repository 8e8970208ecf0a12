fn main() {
    toolcat_codegen::Build::new("catalog").export("generated").run();
}
