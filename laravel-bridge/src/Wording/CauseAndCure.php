<?php

declare(strict_types=1);

namespace QueenMonitor\Wording;

/** In the extension's messages the first sentence is the cause, and any other is the cure. */
final class CauseAndCure
{
    /** @return array{string, ?string} */
    public static function split(string $message): array
    {
        // What a server said is quoted in brackets, and may have sentences of its own.
        $parts = (array) preg_split('/(\((?:[^()]++|(?1))*\))(*SKIP)(*FAIL)|(?<=\.) (?=[A-Z])/', $message, 2);

        return count($parts) === 2 ? [(string) $parts[0], (string) $parts[1]] : [$message, null];
    }
}
