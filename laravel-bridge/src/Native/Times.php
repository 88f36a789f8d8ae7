<?php

declare(strict_types=1);

namespace QueenMonitor\Native;

use Illuminate\Support\Str;
use QueenMonitor\Native\Answers\Range;
use QueenMonitor\Settings\Duration;
use QueenMonitor\Text\PlainText;

/** Times and durations of options and fields, as people type them. The grammar is the extension's. */
final class Times
{
    /** How far back a report can look, by name, in seconds. */
    public const WINDOWS = ['1h' => 3600, '6h' => 21_600, '24h' => 86_400, '7d' => 604_800, '30d' => 2_592_000];

    /**
     * A blank end is open. `@1767225600` is exactly that second, which is how to hand a range on.
     *
     * @throws Unavailable of the kind `invalid` if the range is unknown, in doubt or in the future
     */
    public static function range(?string $since, ?string $until): Range
    {
        return app(Reports::class)->range(since: Str::trim($since ?? ''), until: Str::trim($until ?? ''));
    }

    /**
     * A number alone is seconds, as in Laravel's own options.
     *
     * @param string $subject What a refusal calls it, such as "The filter slower-than".
     * @throws Unavailable
     */
    public static function seconds(string $subject, string $typed, int $atLeast = 0): float
    {
        $seconds = Duration::seconds($typed);
        $examples = $atLeast === 0 ? '500ms, 2s or 5m' : '90s, 15m or 2h';

        return $seconds !== null && $seconds >= $atLeast
            ? $seconds
            : throw self::refusal($subject, $typed, "a duration such as {$examples}");
    }

    /**
     * The name of the window that is as long.
     *
     * @throws Unavailable
     */
    public static function window(string $subject, string $typed): string
    {
        return self::windowOrNull($typed) ?? throw self::refusal($subject, $typed, '1h, 6h, 24h, 7d or 30d');
    }

    public static function windowOrNull(string $typed): ?string
    {
        return (
            array_key_exists($typed, self::WINDOWS)
                ? $typed
                : (array_search((int) Duration::seconds($typed), self::WINDOWS, true) ?: null)
        );
    }

    /** @param string $subject What was typed wrongly, such as "The filter limit". */
    public static function refusal(string $subject, string $typed, string $expectation): Unavailable
    {
        $shown = Str::limit(PlainText::line($typed), 60);

        // Without the extension no duration can be read, however well it was typed.
        return (
            app(Extension::class)->fault() ?? new Unavailable(
                'invalid',
                "{$subject} is \"{$shown}\", but must be {$expectation}.",
            )
        );
    }
}
