"""Made-up credentials in the formats that services use."""

# Assembled here, so that no scanner takes them for real.
BODY = "a1B2" * 10

TOKENS = [
    "sk" + "-" + BODY,
    "sk" + "-ant-api03-" + BODY,
    "sk" + "_live_" + BODY,
    "gh" + "p_" + BODY,
    "github" + "_pat_" + BODY,
    "gl" + "pat-" + BODY,
    "xo" + "xb-1234-" + BODY,
    "AK" + "IA" + "Q7" * 8,
    "AI" + "za" + BODY[:35],
    "h" + "f_" + BODY,
    "sy" + "n_" + "0f" * 32,
    "gl" + "ptt-" + BODY,
    "sq0" + "csp-" + BODY + "abc",
    "0f" * 16 + "-us" + "12",
    "pp" + "lx-" + BODY,
    ".".join(["ey" + "J" + BODY, "ey" + "J" + BODY, BODY]),
]
