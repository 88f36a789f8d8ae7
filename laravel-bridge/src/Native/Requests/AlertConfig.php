<?php

// Generated from the Rust types by bin/generate-boundary. Do not edit.

declare(strict_types=1);

namespace QueenMonitor\Native\Requests;

/** As the application hands it over. A limit of 0 turns its alert off. */
readonly class AlertConfig implements \JsonSerializable
{
    public function __construct(
        /** @var list<array{string, mixed}> Each with its key, as it was typed. */
        public array $rules = [],
        /** @var list<Wait> The first that matches applies. */
        public array $waits = [],
        /** @var list<AlertRoute> */
        public array $routes = [],
        /** @var list<array{string, string}> Those that have no address here, each with the setting that would give it one. */
        public array $unsetRoutes = [],
        /** @var list<Fault> Settings that the application could not use. */
        public array $problems = [],
        public bool $counting = false,
        public int $throttleSeconds = 0,
        public bool $recovery = false,
        /** @var array<array-key, float> The numbers under `alerts` in the package's config, by key. One that has no value is left out. */
        public array $limits = [],
        /** For the times in findings. */
        public ?Zone $zone = null,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            rules: $json['rules'] ?? [],
            waits: array_map(Wait::from(...), $json['waits'] ?? []),
            routes: array_map(AlertRoute::from(...), $json['routes'] ?? []),
            unsetRoutes: $json['unset_routes'] ?? [],
            problems: array_map(Fault::from(...), $json['problems'] ?? []),
            counting: $json['counting'] ?? false,
            throttleSeconds: $json['throttle_seconds'] ?? 0,
            recovery: $json['recovery'] ?? false,
            limits: $json['limits'] ?? [],
            zone: isset($json['zone']) ? Zone::from($json['zone']) : null,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'rules' => $this->rules,
            'waits' => $this->waits,
            'routes' => $this->routes,
            'unset_routes' => $this->unsetRoutes,
            'problems' => $this->problems,
            'counting' => $this->counting,
            'throttle_seconds' => $this->throttleSeconds,
            'recovery' => $this->recovery,
            'limits' => (object) $this->limits,
            ...(in_array($this->zone, [null, []], true) ? [] : ['zone' => $this->zone]),
        ];
    }
}
