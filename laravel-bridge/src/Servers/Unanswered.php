<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use Closure;
use Illuminate\Database\QueryException;
use Illuminate\Support\Str;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Text\Mask;
use RuntimeException;
use SensitiveParameter;
use Throwable;

/** A server gave no usable answer. The message names the server and the cause, and never a secret. */
final class Unanswered extends RuntimeException
{
    /** @param bool $isForbidden The server is well, but does not offer this to us. */
    public function __construct(
        string $message,
        public readonly string $cure,
        public readonly bool $isForbidden = false,
    ) {
        parent::__construct(Mask::setting($message));
    }

    /**
     * A client's own words, made safe to show.
     *
     * @param array<array-key, mixed> $secrets
     */
    public static function quote(Throwable $fault, #[SensitiveParameter] array $secrets = []): string
    {
        // Laravel appends the whole query to the driver's message.
        $cause = $fault instanceof QueryException ? $fault->getPrevious() ?? $fault : $fault;
        // Hiding a very short password would blot out parts of other words.
        $secrets = array_filter($secrets, static fn(mixed $word): bool => is_string($word) && strlen($word) > 3);
        $message = str_replace(array_map(strval(...), $secrets), '[hidden]', $cause->getMessage());
        $message = Mask::message(mb_scrub($message, 'UTF-8'));

        return $message === '' ? $cause::class : Str::limit(Str::squish($message), 300);
    }

    /**
     * For a command or a page that has nothing to show without the answer.
     *
     * @template T
     * @param Closure(): T $call
     * @return T
     * @throws Unavailable
     */
    public static function orUnavailable(Closure $call): mixed
    {
        try {
            return $call();
        } catch (Unanswered $fault) {
            throw $fault->asUnavailable();
        }
    }

    public function asUnavailable(string $kind = 'unavailable'): Unavailable
    {
        return new Unavailable($kind, $this->getMessage(), $this->cure);
    }

    public function withCure(): string
    {
        return trim("{$this->getMessage()} {$this->cure}");
    }
}
