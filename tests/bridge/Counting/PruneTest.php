<?php

declare(strict_types=1);

namespace Tests\Bridge\Counting;

use Tests\Bridge\Support\InOneProcess;
use Tests\Counting\PruneTestCase;

final class PruneTest extends PruneTestCase
{
    use InOneProcess;

    public function testItTakesNamesAsTypedAndForgetsNothingWithoutConsent(): void
    {
        $app = $this->workedApp([]);
        $before = $app->outcomes();

        foreach (['\App\Jobs\Good::class', 'App\\\\Jobs\\\\Good', ' app/Jobs/Good.php ', '*Good'] as $class) {
            $this->assertSame(3, $app->json('queen:prune', "--class={$class}", '--dry-run')['attempts'], $class);
        }
        $this->assertSame(1, $app->json('queen:prune', '--queue=eu:reports', '--dry-run')['attempts']);
        $this->assertStringContainsString(
            'Nothing on record matches',
            $app->artisan('queen:prune', '--queue=redis:mail')->output(),
        );
        foreach ([
            'Name what to forget' => ['--force'],
            '--queue is empty' => ['--connection=database', '--queue=', '--force'],
            'Add --force' => ['--queue=mail', '--json'],
            'Nothing was changed' => ['--queue=mail'],
        ] as $words => $options) {
            $refused = $app->artisan('queen:prune', ...$options);
            $this->assertSame(1, $refused->exitCode, $words);
            $this->assertStringContainsString($words, $refused->text());
        }
        $this->assertSame($before, $app->outcomes());

        $agreed = $app->answering("yes\n", 'queen:prune', '--queue=mail');
        $this->assertStringContainsString(
            'On record for queue "mail": 3 attempts in 2 series',
            $agreed->succeeded()->output(),
        );
        $this->assertSame([], $app->outcomes('--queue=mail'));
    }
}
