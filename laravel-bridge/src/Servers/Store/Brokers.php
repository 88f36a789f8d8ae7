<?php

declare(strict_types=1);

namespace QueenMonitor\Servers\Store;

use Illuminate\Contracts\Config\Repository;
use QueenMonitor\Settings\InvalidSetting;
use QueenMonitor\Settings\Paths;
use QueenMonitor\Settings\Settings;

/** How to reach the Queen broker of a queue connection. The connection's own keys win, as in the official client. */
final class Brokers
{
    public const USUAL_GROUP = 'laravel';

    public function __construct(
        private readonly Repository $config,
        private readonly Settings $settings,
        private readonly Paths $paths,
    ) {}

    /**
     * @return array{urls: list<string>, token: ?string, read_token: ?string, headers: object, tls: array{ca_file: ?string}}
     * @throws InvalidSetting
     */
    public function of(string $connection): array
    {
        $own = $this->own($connection);
        $token = Settings::typed($own['bearer_token'] ?? null);

        return [
            'urls' => $this->urls($own),
            'token' => $token === '' ? $this->settings->string('queen.token') : $token,
            'read_token' => $this->settings->string('queen.read_token'),
            'headers' => (object) [
                ...$this->headers($this->settings->raw('queen.headers')),
                ...$this->headers($own['headers'] ?? null),
            ],
            'tls' => ['ca_file' => $this->paths->resolve($this->settings->string('ca_file'))],
        ];
    }

    public function consumerGroup(string $connection): string
    {
        $group = Settings::typed(
            $this->own($connection)['consumer_group'] ?? $this->config->get('queen.consumer_group'),
        );

        return $group === '' ? self::USUAL_GROUP : $group;
    }

    public function isQueen(string $connection): bool
    {
        return $this->own($connection) !== [];
    }

    /** @return array<array-key, mixed> */
    private function own(string $connection): array
    {
        $own = (array) (((array) $this->config->get('queue.connections'))[$connection] ?? []);

        return ($own['driver'] ?? null) === 'queen' ? $own : [];
    }

    /**
     * @param array<array-key, mixed> $own
     * @return list<string>
     */
    private function urls(array $own): array
    {
        $candidates = array_map(Settings::split(...), [
            $own['urls'] ?? null,
            $own['url'] ?? null,
            $this->settings->string('queen.urls'),
            $this->settings->string('queen.url'),
            $this->config->get('queen.urls'),
            $this->config->get('queen.url'),
        ]);
        $urls = array_values(array_filter($candidates))[0] ?? [];

        return array_map(static fn(string $url): string => str_contains($url, '://') ? $url : "http://{$url}", $urls);
    }

    /**
     * @return array<array-key, string>
     * @throws InvalidSetting
     */
    private function headers(mixed $headers): array
    {
        if (!is_array($headers) && Settings::typed($headers) !== '') {
            $decoded = (array) json_decode(trim(Settings::typed($headers), "'"), true);

            return array_is_list($decoded) && Settings::typed($headers) !== '{}'
                ? throw new InvalidSetting('QUEEN_MONITOR_HEADERS must be a JSON object, such as {"X-Tenant":"shop"}.')
                : $this->headers($decoded);
        }

        return is_array($headers) ? array_map(Settings::typed(...), $headers) : [];
    }
}
