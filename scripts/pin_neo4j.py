"""Rewrites the list of jars that make up the local Neo4j. Needs Maven.

Usage: python scripts/pin_neo4j.py NEO4J_VERSION BROWSER_VERSION
"""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

JARS = Path(__file__).parent.parent / "synaptome" / "local" / "neo4j-jars.txt"
POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>synaptome</groupId><artifactId>neo4j</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{}</version>
    </dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId><version>{}</version>
    </dependency>
  </dependencies>
</project>"""


def main(neo4j: str, browser: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        jars = Path(scratch, "jars")
        Path(scratch, "pom.xml").write_text(POM.format(neo4j, browser))
        options = ["includeScope=runtime", "mdep.useRepositoryLayout", f"outputDirectory={jars}"]
        command = ["mvn", "-q", "-B", "dependency:copy-dependencies", *(f"-D{o}" for o in options)]
        subprocess.run(command, cwd=scratch, check=True)
        lines = [
            f"{hashlib.sha256(jar.read_bytes()).hexdigest()} {jar.stat().st_size} "
            f"{jar.relative_to(jars).as_posix()}\n"
            for jar in sorted(jars.rglob("*.jar"))
        ]
    JARS.write_text("".join(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
