//! `toolcat completions`.

use clap_complete::Shell;

use crate::console;
use crate::failure::Outcome;

const EXAMPLES: &str = "\
Examples:
  toolcat completions bash > ~/.local/share/bash-completion/completions/toolcat
  toolcat completions zsh > ~/.zfunc/_toolcat
  toolcat completions fish > ~/.config/fish/completions/toolcat.fish";

/// Prints the script that completes commands and options in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    /// `command` is the whole command line that the script completes.
    pub fn run(self, mut command: clap::Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "toolcat", &mut script);
        console::print(String::from_utf8_lossy(&script).trim_end())
    }
}
