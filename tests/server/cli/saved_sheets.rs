//! CSV and TSV as people really save them.

use super::*;

const CLEAN: &str = "temp,solvent,y\n20.5,DMF,1234.5\n80,Äther,-7.125\n";

fn spec() -> Value {
    reaction().with(json!({"parameters": [reaction()["parameters"][0], categorical("solvent", &["DMF", "Äther"])]}))
}

#[test]
fn each_gives_what_a_clean_file_does() {
    let (study, shell) = start(spec());
    let european = CLEAN.replace(',', ";").replace('.', ",");
    let texts = [
        CLEAN.into(),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', ", ").replace("DMF", "\"DMF\""),
        CLEAN.replace("Ä", "A\u{308}"),
        CLEAN.replace("temp,solvent,y", " TEMP ,Solvent,Y "),
        CLEAN.replace("temp,solvent,y", "Temp (°C),solvent,y [%]"),
        CLEAN.replace("temp,solvent,y", "Temp (C),solvent,y %"),
        CLEAN.replace("temp,solvent,y", "Temp / °C,solvent,Y (mg/mL)"),
        CLEAN.replace('\n', ",\n").replace("\n80", "\n\n,,,\n  \ntemp,solvent,y,\n80"),
        CLEAN.replace("1234.5", "\"1,234.5\""),
        format!("{CLEAN}30,DMF,n/a\n40,DMF,\n"),
        format!("Screen of 3 May, plate 2, night shift\n\n{}", european.replace("1234", "1.234")),
        format!("sep=;\nRun: 12\ntemp;20\n{european}"),
        "well,y,y (sd),solvent,temp\nA1,1234.5,1,DMF,20.5\nA2,-7.125E+00,2,Äther,80".into(),
    ];
    let utf16 = format!("\u{feff}{}", european.replace(';', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (index, bytes) in texts.map(String::into_bytes).into_iter().chain([utf16]).enumerate() {
        let study = study.server.create(spec().with(json!({"name": format!("s{index}")})));
        shell.import(&format!("s{index}"), bytes).exits(0, "");
        let clean =
            json!([{"temp": 20.5, "solvent": "DMF", "y": 1234.5}, {"temp": 80, "solvent": "Äther", "y": -7.125}]);
        assert_eq!(contents(&study), clean, "file {index}");
    }
}

#[test]
fn what_is_ambiguous_or_broken_is_refused_with_its_row_and_column() {
    let (study, shell) = start(spec());
    let with = |row: &str| {
        format!("A title\r\n\r\ntemp,solvent,Y,note\r\n20,DMF,1.5,\"two\nlines\"\r\n\r\n{row}\r\n30,DMF,1,")
    };
    for (text, words) in [
        (with("50,DMF,\"1,234\","), "row 6, column \"Y\": \"1,234\" may be 1234 or 1.234"),
        (with("50,DMF,63%,"), "row 6, column \"Y\": \"63%\" may be 63 or 0.63"),
        (with("50,DMF,<0.1,"), "row 6, column \"Y\": \"<0.1\" is not a number"),
        (with("50,DMF,#DIV/0!,"), "row 6, column \"Y\": \"#DIV/0!\" is not a number"),
        (with("50,DMF,NaN,"), "row 6, column \"Y\": is not finite"),
        (with(",DMF,1,"), "row 6, column \"temp\": is empty"),
        (with("50,dmf,1,"), "row 6, column \"solvent\": \"dmf\" is not an option"),
        (with("50,DMF,63,clear,fine"), "row 6: has more cells than the header"),
        (with("50,DMF,1,\"open"), "row 6: a quote opens here"),
        (with("50,DMF,1,\"\n60,DMF,95,\""), "row 6, column \"note\": a quote opens here and seems to take in"),
        (with("50,DMF,1,\"wet\n60,DMF,95,\n70,DMF,2,2\" tube"), "row 6, column \"note\": a quote opens here and"),
        ("temp;solvent;y\n50;DMF;1.234".into(), "row 2, column \"y\": \"1.234\" may be"),
        ("temp (K),solvent,y\n300,DMF,1".into(), "has the unit \"K\", but the study has temp in \"°C\""),
        ("heat,solvent,y\n30,DMF,1".into(), "row 1: the header has no column for \"temp\""),
        (CLEAN.replace("y\n", "y\n°C,,%\n"), "if the row holds units or remarks, delete it"),
        ("temp,solvent,yield\n30,DMF,1".into(), "row 1: the header has no column for \"y\""),
        ("temp,solvent,y,Y\n30,DMF,1,2".into(), "row 1, column \"Y\": is the second column"),
        ("temp,solvent,y,state\n30,DMF,1,solid".into(), "row 2, column \"state\": \"solid\" is not a state"),
        ("30,DMF,1".into(), "has no header"),
        (String::new(), "is empty"),
    ] {
        shell.import("s", text).exits(1, words);
    }
    assert!(study.trials().is_empty());
}

#[test]
fn options_settle_what_a_file_leaves_open() {
    let (study, shell) = start(spec());
    shell.import("s --decimal comma", "temp;solvent;y\n50;DMF;1.234").exits(0, "");
    shell.import("s --decimal point", "temp;solvent;y\n51;DMF;1.234").exits(0, "");
    shell.import("s --percent fraction --delimiter :", "temp:solvent:y\n52:DMF:57.7%").exits(0, "");
    let options = "s --column y=Ausbeute --column metrics.z=Zeit --ignore state";
    shell.import(options, "temp,solvent,y,Ausbeute,Zeit,state\n53,DMF,0,4,5,solid").exits(0, "ignored \"y\"");
    shell.import("s --column note=Remark", CLEAN).exits(1, "no such heading");
    assert_eq!(fields(&study, "metrics"), json!([{"y": 1234}, {"y": 1.234}, {"y": 0.577}, {"y": 4, "z": 5}]));
}

#[test]
fn a_legacy_encoding_is_named_and_not_guessed() {
    let (study, shell) = start(spec());
    let bytes = encoding_rs::WINDOWS_1252.encode("temp,solvent,y,note\n50,Äther,1,5 µL").0;
    shell.import("s --decimal point", &bytes).exits(1, "line 2 is not in the encoding UTF-8").exits(1, "--encoding");
    shell.import("s --encoding windows-1252", &bytes).exits(0, "");
    assert_eq!(fields(&study, "note"), json!(["5 µL"]));
}
