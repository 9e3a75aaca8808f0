"""The plate campaign in `examples/`."""

import runpy

from servers import ROOT


def test_the_plate_campaign_finds_a_good_well(server, capsys):
    example = runpy.run_path(str(ROOT / "examples/plate_campaign.py"))
    study = example["main"](server.address)
    output = capsys.readouterr().out
    assert "Corrected trial" in output
    assert "has run out" in output
    truth = example["Instrument"].truth(study.best().recommended[0].parameters)
    assert truth["yield"] > 85
    assert truth["impurity"] < 2.1
    counts = study.info().counts
    assert counts.completed + counts.infeasible == 384
