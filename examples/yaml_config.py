"""Read, change and write a configuration. First run `python -m generator build yaml_cpp`."""

from generated import yaml_cpp


def main() -> None:
    config = yaml_cpp.Load("{name: relay, ports: [80, 443]}")
    print("Keys:", ", ".join(entry.first.as_string() for entry in config))
    name, port = config["name"].as_string(), config["ports"][0].as_int()
    print(f"{name} listens on {port}, with {config['workers'].as_int(4)} workers")

    config["ports"].push_back(8080)
    config["debug"].put(True)
    print(yaml_cpp.Dump(config))

    try:
        yaml_cpp.Load("name: relay\nports: ]")
    except yaml_cpp.ParserException as error:
        print("A mistake on line", error.mark.line + 1)


if __name__ == "__main__":
    main()
