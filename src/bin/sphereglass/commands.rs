//! The arguments, and what each command does with them.

use std::io::{IsTerminal, Read};

use clap::{Arg, ArgMatches, Command, value_parser};
use sphereglass::engine::Runner;
use sphereglass::engine::shard::{self, Part, Shard};
use sphereglass::lab::Refusal;
use sphereglass::link::{Link, MAX_BYTES};

use crate::listing;
use crate::output::{Output, parse_size};

fn command() -> Command {
    let option = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help)
    };
    let output_options = [
        option(
            "format",
            "FORMAT",
            "The whole result, a table (csv, latex) or a figure (svg, tikz)",
        )
        .value_parser(["json", "csv", "latex", "svg", "tikz"])
        .default_value("json"),
        option("table", "NAME", "The table to write [default: the first]"),
        option("figure", "NAME", "The figure to draw, or whose tables to add [default: the first]"),
        option("size", "WxH", "The pixels of an SVG [default: 760 wide, and as tall as it needs]")
            .value_parser(parse_size),
        option("threads", "N", "How many threads compute [default: one per core]")
            .value_parser(value_parser!(u16).range(1..=1024)),
    ];
    let run =
        Command::new("run")
            .about("Compute a link and write the result to standard output")
            .arg(Arg::new("link").value_name("LINK").required(true).help(
                "An address or its query, such as 'lab=rates&xi=x^4'; - reads standard input",
            ))
            .args(&output_options)
            .arg(option("shard", "K/N", "Compute part K of N, and write it for `merge`"));
    let merge = Command::new("merge")
        .about("Join the parts that `run --shard` wrote into the result of the whole")
        .arg(Arg::new("parts").value_name("PART").required(true).num_args(1..))
        .args(&output_options);
    let labs = Command::new("labs")
        .about("List the labs with their parameters, values and figures")
        .arg(Arg::new("lab").value_name("LAB").help("List only this lab"))
        .arg(
            option("format", "FORMAT", "For people, programs or the manual")
                .value_parser(["text", "json", "markdown"])
                .default_value("text"),
        );
    Command::new("sphereglass")
        .version(sphereglass::VERSION)
        .about("Spherical spin glasses and the spherical random perceptron")
        .subcommands([run, merge, labs])
        .subcommand_required(true)
        .arg_required_else_help(true)
}

/// Runs the command of this process, and returns its output.
pub fn execute() -> Result<String, Refusal> {
    let matches = command().get_matches();
    let Some((name, arguments)) = matches.subcommand() else { return Ok(String::new()) };
    let text = |name: &str| arguments.get_one::<String>(name).map(String::as_str);
    let format = text("format").unwrap_or_default();
    if name == "labs" {
        return listing::labs(text("lab"), format);
    }
    let size = arguments.get_one("size").copied().unwrap_or_default();
    let output = Output { format, table: text("table"), figure: text("figure"), size };
    let mut runner = runner(arguments);
    let written = if name == "merge" {
        let parts =
            arguments.get_many::<String>("parts").into_iter().flatten().map(|path| read_part(path));
        let request = shard::merge(parts.collect::<Result<_, _>>()?, &mut runner)?;
        output.write(&output.request(request.shown_link())?, &mut runner)
    } else {
        let request = output.request(read_link(text("link").unwrap_or_default())?)?;
        match text("shard").map(Shard::parse).transpose()? {
            None => output.write(&request, &mut runner),
            Some(shard) => Part::compute(&mut runner, &request, &output.demand(&request), shard)
                .map(|part| part.write()),
        }
    };
    if std::io::stderr().is_terminal() {
        eprint!("\r    \r");
    }
    written
}

fn runner(arguments: &ArgMatches) -> Runner {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let threads = arguments.get_one::<u16>("threads").map_or_else(cores, |&threads| threads.into());
    let mut runner = Runner::new(threads);
    if std::io::stderr().is_terminal() {
        runner.on_progress = Box::new(|share| eprint!("\r{:3.0}%", 100.0 * share));
    }
    runner
}

fn read_link(argument: &str) -> Result<Link, Refusal> {
    if argument != "-" {
        return Link::parse(argument);
    }
    // A little past the limit is enough to refuse an endless stream.
    let mut bytes = Vec::new();
    std::io::stdin()
        .take(2 * MAX_BYTES as u64)
        .read_to_end(&mut bytes)
        .map_err(|error| Refusal::new("link", format!("standard input cannot be read: {error}")))?;
    Link::parse(&String::from_utf8_lossy(&bytes))
}

fn read_part(path: &str) -> Result<(String, Part), Refusal> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("it cannot be read: {error}"));
    let part = text.and_then(|text| Part::read(&text)).map_err(|why| Refusal::new(path, why))?;
    Ok((path.into(), part))
}
