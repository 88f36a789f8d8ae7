<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\History;

use Closure;
use Illuminate\Support\Str;
use QueenMonitor\Native\Requests\HistoryRequest;
use QueenMonitor\Native\Times;
use QueenMonitor\Native\Unavailable;

/** From a command's options, or a page's query, to the extension's request. */
final class TypedQuery
{
    /** Handed over as they are typed. */
    public const TEXTS = [
        'search',
        'job',
        'parent',
        'origin',
        'trace',
        'batch',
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

    private const READINGS = ['job', 'class', 'tag', 'trace', 'message'];

    private const MAX_LIMIT = 1000;

    /**
     * @param Closure(string): ?string $typed By the filter's name, with underscores.
     * @throws Unavailable
     */
    public static function request(Closure $typed): HistoryRequest
    {
        $text = static fn(string $name): string => Str::trim($typed($name) ?? '');
        $range = Times::range($text('since'), $text('until'));
        $given = static fn(string $name): ?string => $text($name) === '' ? null : $text($name);

        return new HistoryRequest(
            search: $given('search'),
            job: $given('job'),
            parent: $given('parent'),
            origin: $given('origin'),
            trace: $given('trace'),
            batch: $given('batch'),
            tag: $given('tag'),
            class: $given('class'),
            queue: $given('queue'),
            outcome: $given('outcome'),
            message: $given('message'),
            host: $given('host'),
            release: $given('release'),
            group: $given('group'),
            like: $given('like'),
            before: $given('before'),
            searchAs: self::reading($given('as')),
            within: $text('within') === '' ? null : Times::window('The filter within', $text('within')),
            since: $range->since,
            until: $range->until,
            slowerThanMs: $text('slower_than') === ''
                ? null
                : 1000 * Times::seconds('The filter slower-than', $text('slower_than')),
            ranTwice: filter_var($text('ran_twice'), FILTER_VALIDATE_BOOL),
            limit: self::limit($typed('limit')),
        );
    }

    /**
     * Null if none was typed.
     *
     * @throws Unavailable
     */
    public static function limit(?string $typed): ?int
    {
        $text = Str::trim($typed ?? '');
        $limit = filter_var($text, FILTER_VALIDATE_INT, ['options' => [
            'min_range' => 1,
            'max_range' => self::MAX_LIMIT,
        ]]);

        return (
            $text === ''
                ? null
                : ($limit ?: throw Times::refusal('The filter limit', $text, 'a number from 1 to 1,000'))
        );
    }

    /**
     * Where the last page of failed jobs ended. Null if none was typed.
     *
     * @throws Unavailable
     */
    public static function position(?string $typed): ?int
    {
        return match (true) {
            $typed === null => null,
            ctype_digit(trim($typed)) => (int) $typed,
            default => throw Times::refusal('The filter before', $typed, 'the `next` of an earlier page'),
        };
    }

    /** @throws Unavailable */
    private static function reading(?string $typed): ?string
    {
        return match (true) {
            $typed === null => null,
            in_array(strtolower($typed), self::READINGS, true) => strtolower($typed),
            default => throw Times::refusal('The filter as', $typed, 'one of ' . implode(', ', self::READINGS)),
        };
    }
}
