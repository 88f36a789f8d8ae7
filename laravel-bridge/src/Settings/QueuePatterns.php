<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use Illuminate\Support\Str;

/** A list of patterns for queue names, as people type one. A wrong pattern costs the list only itself. */
final class QueuePatterns
{
    /** A group is counted under its pattern, and a queue's name is cut here. */
    private const MAX_BYTES = 128;

    /** @var list<string> */
    public readonly array $valid;

    /** @var list<array{string, string}> Each wrong pattern, and what it must be. */
    public readonly array $refused;

    /** @param list<array-key> $connections The names of the queue connections. */
    public function __construct(string $text, array $connections)
    {
        $list = Str::unwrap(mb_scrub($text, 'UTF-8'), '[', ']');
        $items = preg_split('/[\s\p{Z}\p{Cf},;"\'“”‘’]+/u', $list, flags: PREG_SPLIT_NO_EMPTY) ?: [];

        [$valid, $refused] = [[], []];
        foreach (array_unique($items) as $pattern) {
            $expectation = self::unmetExpectation($pattern, $connections);
            if ($expectation === null) {
                $valid[] = $pattern;
            } else {
                $refused[] = [$pattern, $expectation];
            }
        }
        [$this->valid, $this->refused] = [$valid, $refused];
    }

    /** @param list<array-key> $connections */
    private static function unmetExpectation(string $pattern, array $connections): ?string
    {
        return match (true) {
            preg_match('/[\^$\\\\\[\]()|+?\p{Cc}]|[-_:]\.\*/u', $pattern) === 1
                => 'plain text with * as its only wildcard, such as tenant-*',
            !str_contains($pattern, '*') => 'a name with a * in it, such as tenant-*',
            strlen($pattern) > self::MAX_BYTES => 'at most ' . self::MAX_BYTES . ' bytes long',
            in_array(strstr($pattern, ':', true), $connections, true)
                => 'written without its connection, since it applies to all',
            default => null,
        };
    }
}
