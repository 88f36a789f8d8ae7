<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Foundation\Queue\Queueable;

/** Runs out of memory on a huge image, which takes its worker down. */
final class ResizeImage implements ShouldQueue
{
    use Queueable;

    public int $tries = 2;

    public function __construct(
        public int $megapixels,
    ) {}

    public function handle(): void
    {
        $pixels = str_repeat("\0", $this->megapixels * 4_000_000);
        usleep(intdiv(strlen($pixels), 50));
    }
}
