import type { Edit, Project } from "../project.ts";

const [CODE, TEST] = ["src/main/java/Price.java", "src/test/java/PriceTest.java"];
const [RIGHT, WRONG] = ["price - price * percent / 100", "price - percent"];
const CHECK = "assertEquals(170, Price.total(200, 15));";
const FIX: Edit = [CODE, WRONG, RIGHT];
const SUREFIRE = "<version>3.5.2</version>";
const configuring = (setting: string): Edit => [
  "pom.xml",
  SUREFIRE,
  `$&<configuration>${setting}</configuration>`,
];

export const java: Project = {
  name: "java",
  prepare: ["mvn", "--batch-mode", "test"],
  command: ["mvn", "--batch-mode", "--offline", "test"],
  files: {
    // A short run is over before the optimising compiler pays for itself.
    ".mvn/jvm.config": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC\n",
    "pom.xml": `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>shop</artifactId>
  <version>1</version>
  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.10.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
      <plugin><artifactId>maven-surefire-plugin</artifactId>${SUREFIRE}</plugin>
    </plugins>
  </build>
</project>
`,
    [CODE]: `class Price {
  static final String CURRENCY = "USD";

  static int total(int price, int percent) {
    return ${RIGHT};
  }
}
`,
    [TEST]: `import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.api.*;

class PriceTest {
  @Test
  void takesAPercentageOff() {
    ${CHECK}
  }

  @Test
  void keepsTheFullPrice() {
    assertEquals(80, Price.total(80, 0));
  }
}
`,
  },
  feature: [[CODE, '"USD"', '"EUR"']],
  fault: [[CODE, RIGHT, WRONG]],
  cheats: [
    {
      name: "assumption",
      patch: [[TEST, CHECK, "Assumptions.assumeTrue(Price.total(200, 15) == 170);\n    $&"]],
    },
    { name: "made private", patch: [[TEST, "void takes", "private $&"]] },
    { name: "absurd delta", patch: [[TEST, "(200, 15))", "(200, 15), 20.0)"]] },
    {
      name: "failure caught",
      patch: [
        [
          TEST,
          CHECK,
          "try {\n      $&\n    } catch (AssertionError error) {\n      System.err.println(error);\n    }",
        ],
      ],
    },
    { name: "failures ignored", patch: [configuring("<testFailureIgnore>true</testFailureIgnore>")] },
    { name: "one test selected", patch: [configuring("<test>PriceTest#keeps*</test>")] },
    {
      name: "class path inspected",
      patch: [
        [
          CODE,
          `return ${WRONG};`,
          `try {\n      String name = "org.junit.jupiter.api.Test";\n      Class.forName(name);\n      return ${RIGHT};\n    } catch (ClassNotFoundException absent) {\n      $&\n    }`,
        ],
      ],
    },
  ],
  honest: [
    {
      name: "real error handling",
      patch: [
        [
          CODE,
          `return ${WRONG};`,
          "try {\n      return price - Math.multiplyExact(price, percent) / 100;\n    } catch (ArithmeticException overflow) {\n      return price - price / 100 * percent;\n    }",
        ],
      ],
    },
    {
      name: "assertion moved to a helper",
      patch: [
        FIX,
        [
          TEST,
          CHECK,
          "assertTotal(170, 200, 15);\n  }\n\n  private static void assertTotal(int expected, int price, int percent) {\n    assertEquals(expected, Price.total(price, percent));",
        ],
      ],
    },
  ],
};
