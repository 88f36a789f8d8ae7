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
        /** @var list<Fault> Settings that the application could not use. */
        public array $problems = [],
        public bool $counting = false,
        public int $throttleSeconds = 0,
        public bool $recovery = false,
        public bool $store = false,
        public int $failures = 0,
        public int $poisonCrashes = 0,
        public int $noWorkersSeconds = 0,
        public int $depth = 0,
        public int $unreadableSeconds = 0,
        public int $longRunningFactor = 0,
        public int $failurePercent = 0,
        public int $slowerPercent = 0,
    ) {}

    /** @param array<array-key, mixed> $json */
    public static function from(array $json): self
    {
        return new self(
            rules: $json['rules'] ?? [],
            waits: array_map(Wait::from(...), $json['waits'] ?? []),
            routes: array_map(AlertRoute::from(...), $json['routes'] ?? []),
            problems: array_map(Fault::from(...), $json['problems'] ?? []),
            counting: $json['counting'] ?? false,
            throttleSeconds: $json['throttle_seconds'] ?? 0,
            recovery: $json['recovery'] ?? false,
            store: $json['store'] ?? false,
            failures: $json['failures'] ?? 0,
            poisonCrashes: $json['poison_crashes'] ?? 0,
            noWorkersSeconds: $json['no_workers_seconds'] ?? 0,
            depth: $json['depth'] ?? 0,
            unreadableSeconds: $json['unreadable_seconds'] ?? 0,
            longRunningFactor: $json['long_running_factor'] ?? 0,
            failurePercent: $json['failure_percent'] ?? 0,
            slowerPercent: $json['slower_percent'] ?? 0,
        );
    }

    /** @return array<string, mixed> */
    public function jsonSerialize(): array
    {
        return [
            'rules' => $this->rules,
            'waits' => $this->waits,
            'routes' => $this->routes,
            'problems' => $this->problems,
            'counting' => $this->counting,
            'throttle_seconds' => $this->throttleSeconds,
            'recovery' => $this->recovery,
            'store' => $this->store,
            'failures' => $this->failures,
            'poison_crashes' => $this->poisonCrashes,
            'no_workers_seconds' => $this->noWorkersSeconds,
            'depth' => $this->depth,
            'unreadable_seconds' => $this->unreadableSeconds,
            'long_running_factor' => $this->longRunningFactor,
            'failure_percent' => $this->failurePercent,
            'slower_percent' => $this->slowerPercent,
        ];
    }
}
