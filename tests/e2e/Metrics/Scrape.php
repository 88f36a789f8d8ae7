<?php

declare(strict_types=1);

namespace Tests\Metrics;

/** One answer of the metrics route. */
final class Scrape
{
    public const BEARER = 'a-secret,with-a-comma-and-32-characters';

    public const ENV = ['QUEEN_METRICS_ENABLED' => 'true', 'QUEEN_METRICS_TOKEN' => self::BEARER];

    public readonly int $status;

    public readonly string $headers;

    public readonly string $body;

    public function __construct(string $site, ?string $bearer = self::BEARER, string $path = 'queen/metrics')
    {
        $http = ['ignore_errors' => true, 'header' => $bearer === null ? [] : ["Authorization: Bearer {$bearer}"]];
        $this->body = file_get_contents("{$site}/{$path}", context: stream_context_create(['http' => $http]));
        $this->headers = implode("\n", http_get_last_response_headers());
        $this->status = (int) explode(' ', $this->headers)[1];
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
