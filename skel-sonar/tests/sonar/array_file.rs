//! Arrays from CSV files, as people save them.

use std::fs;

use skel_sonar::array_file;

fn read(text: &str) -> Result<Vec<[f64; 3]>, String> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("a.csv");
    fs::write(&path, text).unwrap();
    let positions = array_file::read(&path, 3).map_err(|error| error.to_string())?;
    Ok(positions.iter().map(|p| [p.x, p.y, p.z]).collect())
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
    ] {
        assert_eq!(
            read(text),
            Ok(vec![[0.5, -1.0, 2.0], [1.25, 0.0, 3.0]]),
            "{text}"
        );
    }
}

#[test]
fn two_columns_are_a_flat_array() {
    for text in [
        "0.5,1.5\n2,3",
        "0,5;1,5\n2;3",
        "0,5 1,5\n2 3",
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
        ("x,y\nmm,mm\n1,2", ":2: x: must be a number"),
        ("1,2,3\n1,2\n", ":2: z: missing"),
        ("1,2\n1,2,3\n", ":2: must have 2 columns, not 3"),
        ("1,2\n3,4\nTotal,6", ":3: x: must be a number"),
        (
            "1,0,0,0\n2,1,0,0",
            ":1: must have 2 or 3 columns, or a header",
        ),
        ("0.5\n1.5", ":1: must have 2 or 3 columns, or a header"),
        (
            "id,east,north\n1,0,0\n2,1,0",
            ":1: a header must name x, y and perhaps z",
        ),
        ("x,y,height\n1,0,5", ":1: has `height` after y"),
        ("x_mm,y_mm\n100,0", ":1: must be in metres, not `x_mm`"),
        ("x [cm] y [cm]\n100 0", ":1: must be in metres"),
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
