<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use Illuminate\Contracts\Config\Repository;
use SensitiveParameter;

/** What this application calls itself, and digests of its keys from which no key can be worked out. */
final readonly class ApplicationName
{
    public function __construct(
        private Repository $config,
    ) {}

    /** @return array{name: string, environment: string, key: string, previous_keys: list<string>} */
    public function facts(): array
    {
        return [
            'name' => Settings::typed($this->config->get('app.name')),
            'environment' => Settings::typed($this->config->get('app.env')),
            'key' => self::digest(Settings::typed($this->config->get('app.key'))),
            'previous_keys' => array_map(self::digest(...), Settings::split($this->config->get('app.previous_keys'))),
        ];
    }

    public function inWords(): string
    {
        ['name' => $name, 'environment' => $environment] = $this->facts();

        return "{$name} ({$environment})";
    }

    /** For what we keep in the cache. Staging and production have the same cache prefix unless one is set. */
    public function cacheKey(string $key): string
    {
        return "queen-monitor:{$key}:" . hash('xxh64', $this->inWords() . $this->facts()['key']);
    }

    private static function digest(#[SensitiveParameter] string $key): string
    {
        return $key === '' ? '' : substr(hash_hmac('sha256', 'queen-monitor application', $key), 0, 16);
    }
}
