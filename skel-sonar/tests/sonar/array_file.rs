//! Arrays from CSV files, as people save them.

use std::fs;

use skel_sonar::array_file;
use skel_sonar::inputs::Inputs;

fn read_with_notes(text: &str) -> Result<(Vec<[f64; 3]>, String), String> {
    let directory = tempfile::tempdir().unwrap();
    let (path, mut inputs) = (directory.path().join("a.csv"), Inputs::default());
    fs::write(&path, text).unwrap();
    let array = array_file::read(&path, 3, &mut inputs).map_err(|error| error.to_string())?;
    // To the nanometre.
    let positions = array
        .positions
        .iter()
        .map(|p| [p.x, p.y, p.z].map(|x| (1e9 * x).round() / 1e9));
    Ok((positions.collect(), inputs.notes.concat()))
}

fn read(text: &str) -> Result<Vec<[f64; 3]>, String> {
    read_with_notes(text).map(|(positions, _)| positions)
}

#[test]
fn every_way_to_save_a_table_gives_the_same_array() {
    for text in [
        "0.5,-1,2\n1.25,0,3\n",
        "x,y,z\n(m),(m),(m)\n0.5,-1,2\n1.25,0,3",
        "#x y z\n0.5 -1 2\n1.25 0 3",
        "x,y,z\n0.5,-1,2\n1.25,0,3",
        "\u{feff}X,Y,Z\r\n0.5,-1,2\r\n1.25,0,3\r\n",
        "x,y,z\r0.5,-1,2\r1.25,0,3\r",
        "Bow array 2\n\n0.5,-1,2\n\n,,\n1.25,0,3\n\n",
        "Positions x y z in metres\nDate,2024,\nx (m),y (m),depth (m)\n0.5,-1,2\n1.25,0,3",
        "In x, y and z, as surveyed\nx,y,z\n0.5,-1,2\n1.25,0,3",
        " 0.5 , -1 ,2 \n1.25,\t0,\t3,\n",
        "0.5\t-1\t2\n1.25\t0\t3",
        "0,5\t-1\t2\n1,25\t0\t3",
        "Array 2 of the trial\n  0.5   -1   2\n  1.25 \t 0   3",
        "x (m)  y (m)  z (m)\n0,5 -1 2\n1,25 0 3",
        "# x y z\n5e-1 -1.0e+00 2\n# spare\n1.25 0 +3",
        "0,5;-1;2\n1,25;0;3",
        "sep=;\nx;y;z\n0,5;−1;2\n1,25;0;3",
        "\"x\",\"y\",\"z\"\n\"0,5\",\"-1\",\"2\"\n\"1,25\",\"0\",\"3\"",
        "name,pos_z,pos_y,pos_x,note\nH1,2,-1,0.5,new\nH2,3,0,1.25",
        ",x,y,z\n0,0.5,-1,2\n1,1.25,0,3",
        ",0.5,-1,2\n,1.25,0,3",
        "y_m x_m z_m  # surveyed\n-1 0.5 2\n0 1.25 3  # replaced",
        "y x z\n-1,0.5,2\n0,1.25,3",
        "Positions x y z in metres\n0.5 -1 2\n1.25 0 3",
        "Ring of radius 50 cm\n0.5,-1,2\n1.25,0,3",
        "Name\tX\tY\tZ\tGain dB\nHydrophone 1\t0.5\t-1\t2\t20\nHydrophone 2\t1.25\t0\t3\t20",
        "Name X Y Z Gain dB\nHydrophone 1 0.5 -1 2 20\nHydrophone 2 1.25 0 3 20",
        "Sensor name  x pos  y pos  z pos\nBow  0.5 -1 2\nPort side aft  1.25 0 3",
        "x y z note\n0.5 -1 2 new in 2024\n1.25 0 3",
        "```csv\nx,y,z\n-,-,-\n0.5,-1,2\n1.25,0,3\n```",
        "| x | y | z |\n|---|--:|---|\n| 0.5 | -1 | 2 |\n| 1.25 | 0 | 3 |",
        "name\tx\ty\tz\n51 mm, no. 39\t0.5\t-1\t2\nB\t1.25\t0\t3",
        "From the foot of the mast\n0.5,-1,2 # plugged in\n1.25,0,3",
        "east,north,depth\n-1,0.5,2\n0,1.25,3",
        "x (forward),y (port),z (up)\n0.5,1,-2\n1.25,0,-3",
        "channel,x,y,z\n2,1.25,0,3\n1,0.5,-1,2",
        "x y z Channel no.\n1.25 0 3 1\n0.5 -1 2 0",
        "Ch;x;y;z\nch12;1,25;0;3\nch9;0,5;-1;2",
        "x_centimeters,y_centimeters,z_centimeters\n50,-100,200\n125,0,300",
        "x [mm] y [cm] depth (m)\n500 -100 2\n1250 0 3",
        "x y z in mm\n500 -1000 2000\n1250 0 3000",
        "x,y,z\nmm,mm,mm\n500,-1000,2000\n1250,0,3000",
        "id x y z\ncm cm cm\n1 50 -100 200\n2 125 0 300",
        "Positions in cm\nx,y,z\n50,-100,200\n125,0,300",
        "# units: mm\n500 -1000 2000\n1250 0 3000",
        "Unit,cm\n50,-100,200\n125,0,300",
        "x,y,z,unit\n50,-100,200,cm\n1.25,0,3,m",
        "50cm,-1 m,2000 mm\n125cm,0,3m",
        "50 cm -1 m 2 m\n125 cm 0 m 3 m",
    ] {
        assert_eq!(
            read(text),
            Ok(vec![[0.5, -1.0, 2.0], [1.25, 0.0, 3.0]]),
            "{text}"
        );
    }
}

#[test]
fn inches_and_feet_are_converted() {
    for text in [
        "x (in),y (in)\n12,6",
        "All in inches\n12 6",
        "x_ft,y_feet\n1,0.5",
        "1',6\"",
        "x in y in\n12 6",
    ] {
        assert_eq!(read(text), Ok(vec![[0.3048, 0.1524, 0.0]]), "{text}");
    }
}

#[test]
fn what_is_converted_or_passed_over_is_noted() {
    assert_eq!(read_with_notes("channel,x,y\n1,0,0\n2,1,0").unwrap().1, "");
    let notes =
        read_with_notes("Sound speed 343\nch,north_mm,east_mm,z,delay\n2,1,1,0,5\n1,0,0,0,7")
            .unwrap()
            .1;
    for note in [
        "millimetres are converted",
        "`Sound speed 343`",
        "not used: `delay`",
        "north is taken as the bow",
        "order of their channel",
    ] {
        assert!(notes.contains(note), "{notes}");
    }
}

#[test]
fn two_columns_are_a_flat_array() {
    for text in [
        "0.5,1.5\n2,3",
        "0,5;1,5\n2;3",
        "0,5 1,5\n2 3",
        "x,y,z\n0.5,1.5,\n2,3,",
        "channel,x,y\n1,0.5,1.5\n2,2,3",
    ] {
        assert_eq!(
            read(text),
            Ok(vec![[0.5, 1.5, 0.0], [2.0, 3.0, 0.0]]),
            "{text}"
        );
    }
}

#[test]
fn a_mistake_is_refused_by_line_and_never_skipped() {
    for (text, message) in [
        ("", ": must have 1 to 3 rows of x, y and z, not 0"),
        ("x,y,z\n", ": must have 1 to 3 rows of x, y and z, not 0"),
        (
            "0,0\n1,0\n2,0\n3,0",
            ": must have 1 to 3 rows of x, y and z, not 4",
        ),
        (
            "x,y\r\n\r\n\r\n1,2\r\n\r\n1,nan",
            ":6: y: must be a number from -10000000 to 10000000, not nan",
        ),
        ("O.5,1\n2,3", ":1: x: must be a number"),
        ("x,y,z\nO.5,l,0\n2,3,0", ":2: x: must be a number"),
        ("x,y\n#REF!,1\n2,3", ":2: x: must be a number"),
        (",1,2\n3,4,5", ":1: x: missing"),
        ("x,y\npx,px\n1,2", ":2: x: must be a number"),
        ("1,2,3\n1,2\n", ":2: z: missing"),
        ("1,2\n1,2,3\n", ":2: must have 2 columns, not 3"),
        ("1,2\n3,4\nTotal,6", ":3: x: must be a number"),
        (
            "1,0,0,0\n2,1,0,0",
            ":1: must have 2 or 3 columns, or a header",
        ),
        ("0.5\n1.5", ":1: must have 2 or 3 columns, or a header"),
        (
            "id,lat,lon\n1,0,0\n2,1,0",
            ":1: a header must name x, y and perhaps z",
        ),
        ("x,y,height\n1,0,5", ":1: has `height` after y"),
        (
            "x_deg,y_deg\n100,0",
            ":1: must be in m, cm, mm, inches or feet, not `x_deg`",
        ),
        ("x [cubits] y [cubits]\n100 0", ":1: must be in m, cm"),
        ("x,y,unit\n1,2,cubits", ":2: unit: must be m, cm"),
        (
            "x,y,z (mm)\n1,2,3",
            ":2: x: has no unit, while other lengths are in millimetres",
        ),
        (
            "x (mm),y (mm)\n1 cm,2",
            ":2: has centimetres, but the file also gives millimetres",
        ),
        (
            "Positions in cm\nx_m,y_m\n1,2",
            ":1: has centimetres, but the file also gives metres",
        ),
        (
            "Spacing 5 cm\n0,0\n5,0",
            ":1: `Spacing 5 cm` may mean that the positions are in centimetres",
        ),
        (
            "Water depth in feet\n0,0\n5,0",
            ":1: `Water depth in feet` may mean",
        ),
        ("x_mm;y_mm\n750;0\n1,250;0", ":3: 1,250 may be thousands"),
        (
            "x (east),y (north)\n1,2",
            ":1: has `x (east)`, but x is forward",
        ),
        (
            "range bearing\n1 20",
            ":1: a header must name x, y and perhaps z",
        ),
        (
            "1 0 0\n2 0.5 0\n3 0 0.5",
            ":1: the first column may be x or the channel",
        ),
        (
            "name x y z gain\nMic 1 0.5 0 0\nMic 2 0 0.5 0",
            ":2: it is not clear which spaces",
        ),
        (
            "Left cable end x y\nH1 0 0",
            ":1: has 5 names for the 3 columns of line 2",
        ),
        (
            "channel,x,y\n1,0,0\n1,1,0",
            ":3: channel 1 is also on line 2",
        ),
        (
            "channel,x,y\n1,0,0\n,1,0",
            ":3: channel: must be a whole number",
        ),
        (
            "id,x,y\n2,0,0\n1,1,0",
            ":1: `id` numbers the rows out of order",
        ),
        (
            "name,x,y\nMic 2,0,0\nMic 1,1,0",
            ":1: `name` numbers the rows out of order",
        ),
        ("name,x,y\nA,1,2\nTotal,1,2", ":3: is a total"),
        ("x,y,x\n1,2,3", ":1: must name only one column x"),
        ("1,2\nx,y\n3,4", ":2: the header must come before"),
        (
            "0.5;1\n1,250;2",
            ":2: has a decimal comma, and line 1 a point",
        ),
    ] {
        let error = read(text).expect_err(text);
        assert!(error.contains(&format!("a.csv{message}")), "{error}");
    }
}
