<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use Illuminate\Contracts\Config\Repository;

/** What tags are hashed with. Every host of an application has these already, and no store does. */
final readonly class ApplicationKeys
{
    public function __construct(
        private Repository $config,
    ) {}

    /** @return list<string> APP_KEY, then APP_PREVIOUS_KEYS. */
    public function all(): array
    {
        return array_values(array_filter(
            [$this->config->get('app.key'), ...array_values((array) $this->config->get('app.previous_keys'))],
            is_string(...),
        ));
    }
}
