<?php

declare(strict_types=1);

namespace Tests\Metrics;

use Closure;
use Tests\Dashboard\Visitor;

/** One answer of the metrics route. */
final class Scrape
{
    public const BEARER = 'a-secret,with-a-comma-and-32-characters';

    public const ENV = ['QUEEN_METRICS_ENABLED' => 'true', 'QUEEN_METRICS_TOKEN' => self::BEARER];

    public readonly int $status;

    /** By lower-case name. */
    public readonly array $headers;

    public readonly string $body;

    public function __construct(string|Closure $site, ?string $bearer = self::BEARER, string $path = 'queen/metrics')
    {
        $page = (new Visitor($site))->get("/{$path}", $bearer === null ? [] : ["Authorization: Bearer {$bearer}"]);
        [$this->status, $this->headers, $this->body] = [$page->status, $page->headers, $page->body];
    }

    /** Values by name and labels, as the page spells them, of the samples that start with one of `$prefixes`. */
    public function samples(string ...$prefixes): array
    {
        preg_match_all(
            '/^((?:' . implode('|', array_map(preg_quote(...), $prefixes)) . ').*) (\S+)$/m',
            $this->body,
            $found,
        );

        return array_combine($found[1], array_map(json_decode(...), $found[2]));
    }

    public function sum(string $prefix): int|float|null
    {
        return $this->samples($prefix) === [] ? null : array_sum($this->samples($prefix));
    }
}
