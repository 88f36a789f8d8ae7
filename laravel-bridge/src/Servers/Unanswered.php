<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use Illuminate\Database\QueryException;
use Illuminate\Support\Str;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Text\Mask;
use SensitiveParameter;
use Throwable;

/** A server gave no usable answer. The cause names the server, and never a secret. */
final class Unanswered extends Unavailable
{
    /** @param bool $isForbidden The server is well, but does not offer this to us. */
    public function __construct(
        string $cause,
        string $cure,
        public readonly bool $isForbidden = false,
    ) {
        parent::__construct('unavailable', $cause, $cure);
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
        $message = $cause instanceof self ? $cause->cause : $cause->getMessage();
        $message = str_replace(array_map(strval(...), $secrets), '[hidden]', $message);
        $message = Mask::message(mb_scrub($message, 'UTF-8'));

        return $message === '' ? $cause::class : Str::limit(Str::squish($message), 300);
    }
}
