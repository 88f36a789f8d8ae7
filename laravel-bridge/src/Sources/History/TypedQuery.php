<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\History;

use Closure;
use Illuminate\Support\Str;
use QueenMonitor\Native\Times;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Text\PlainText;

/** From a command's options, or a page's query, to the extension's request. */
final class TypedQuery
{
    /** Handed over as they are typed. */
    public const TEXTS = [
        'search',
        'job',
        'parent',
        'tag',
        'class',
        'queue',
        'outcome',
        'message',
        'host',
        'release',
        'group',
        'like',
        'before',
    ];

    private const MAX_LIMIT = 1000;

    /**
     * @param Closure(string): ?string $typed By the filter's name, with underscores.
     * @return array<string, mixed>
     * @throws Unavailable
     */
    public static function request(Closure $typed): array
    {
        $text = static fn(string $name): string => Str::trim($typed($name) ?? '');
        $parsed = static fn(string $name, Closure $parse, string $expectation): mixed => $text($name) === ''
            ? null
            : $parse($text($name)) ?? throw new Unavailable(
                'invalid',
                'The filter '
                . strtr($name, '_', '-')
                . ' is "'
                . Str::limit(PlainText::line($text($name)), 60)
                . "\", but must be {$expectation}.",
            );
        $oneOf = static fn(string $name, string ...$words): mixed => $parsed(
            $name,
            static fn(string $word): ?string => in_array(strtolower($word), $words, true) ? strtolower($word) : null,
            'one of ' . implode(', ', $words),
        );
        $range = Times::range($text('since'), $text('until'));
        $limits = ['options' => ['min_range' => 1, 'max_range' => self::MAX_LIMIT], 'flags' => FILTER_NULL_ON_FAILURE];

        return array_filter(
            [
                ...array_combine(self::TEXTS, array_map($text, self::TEXTS)),
                'search_as' => $oneOf('as', 'job', 'class', 'tag', 'message'),
                'within' => $text('within') === '' ? null : Times::window('The filter within', $text('within')),
                'since' => $range->since,
                'until' => $range->until,
                'slower_than_ms' => $text('slower_than') === ''
                    ? null
                    : 1000 * Times::seconds('The filter slower-than', $text('slower_than')),
                'limit' => $parsed(
                    'limit',
                    static fn(string $limit): mixed => filter_var($limit, FILTER_VALIDATE_INT, $limits),
                    'a number from 1 to 1,000',
                ),
            ],
            static fn(mixed $value): bool => $value !== null && $value !== '',
        );
    }
}
