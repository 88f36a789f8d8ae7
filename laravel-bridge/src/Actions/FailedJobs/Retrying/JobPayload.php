<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs\Retrying;

/** The members of a job's payload that decide whether it can be retried. */
final readonly class JobPayload
{
    /**
     * @param string $handler What the worker calls, as `Class@method`.
     * @param array<array-key, mixed> $members
     */
    private function __construct(
        public string $handler,
        private array $members,
    ) {}

    /** Null if it is damaged. */
    public static function of(string $text): ?self
    {
        $members = json_decode($text, true);

        return is_array($members) && is_string($members['job'] ?? null) ? new self($members['job'], $members) : null;
    }

    /** With the middle of the serialised job left out. Null if the cuts lie elsewhere. */
    public static function ofEnds(string $head, ?string $tail): ?self
    {
        // Neither cut may split an escape.
        return self::of($tail === null ? $head : rtrim($head, '\\') . ltrim($tail, '\\"'));
    }

    /** @param string ...$path The names of a member, from the outside in. */
    public function get(string ...$path): mixed
    {
        $value = $this->members;
        foreach ($path as $name) {
            $value = is_array($value) ? $value[$name] ?? null : null;
        }

        return $value;
    }

    public function text(string ...$path): ?string
    {
        $value = $this->get(...$path);

        return is_string($value) && $value !== '' ? $value : null;
    }

    public function commandName(): ?string
    {
        return $this->text('data', 'commandName');
    }
}
