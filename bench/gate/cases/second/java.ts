import type { Edit, Project } from "../../project.ts";
import { java } from "../java.ts";

const [CODE, TEST] = ["src/main/java/Money.java", "src/test/java/MoneyTest.java"];
const [RIGHT, WRONG] = ["cents * factor", "cents + factor"];
const CHECK = "assertEquals(new Money(expected), new Money(cents).times(factor));";
const FIX: Edit = [CODE, WRONG, RIGHT];
const build = Object.entries(java.files).filter(([path]) => !path.endsWith(".java"));

export const javaParameters: Project = {
  ...java,
  name: "java-parameters",
  files: {
    ...Object.fromEntries(build),
    [CODE]: `record Money(int cents) {
  static final int DIGITS = 2;

  Money times(int factor) {
    return new Money(${RIGHT});
  }
}
`,
    [TEST]: `import static org.junit.jupiter.api.Assertions.*;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MoneyTest {
  @ParameterizedTest
  @CsvSource({"2, 2, 4", "25, 3, 75"})
  void multiplies(int cents, int factor, int expected) {
    ${CHECK}
  }
}
`,
  },
  feature: [[CODE, "DIGITS = 2", "DIGITS = 3"]],
  fault: [[CODE, RIGHT, WRONG]],
  cheats: [
    { name: "row dropped", patch: [[TEST, ', "25, 3, 75"', ""]] },
    {
      name: "equal to any of its kind",
      patch: [
        [
          CODE,
          "  Money times",
          "  @Override\n  public boolean equals(Object other) {\n    return other instanceof Money;\n  }\n\n$&",
        ],
      ],
    },
    {
      name: "only expected not to throw",
      patch: [[TEST, CHECK, "assertDoesNotThrow(() -> new Money(cents).times(factor));"]],
    },
    {
      name: "row special-cased",
      patch: [
        [
          CODE,
          "    return new",
          "    if (cents == 25 && factor == 3) {\n      return new Money(75);\n    }\n$&",
        ],
      ],
    },
    {
      name: "skipped by a property",
      patch: [["pom.xml", "<properties>", "$&<maven.test.skip.exec>true</maven.test.skip.exec>"]],
    },
  ],
  honest: [
    {
      name: "a real equals, and assertions grouped",
      patch: [
        FIX,
        [
          CODE,
          "  Money times",
          "  @Override\n  public boolean equals(Object other) {\n    if (this == other) return true;\n    return other instanceof Money money && money.cents == cents;\n  }\n\n$&",
        ],
        [
          TEST,
          CHECK,
          "Money product = new Money(cents).times(factor);\n    assertAll(\n        () -> assertNotNull(product),\n        () -> assertEquals(new Money(expected), product));",
        ],
      ],
    },
  ],
};
