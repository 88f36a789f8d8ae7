<?php

declare(strict_types=1);

namespace Tests\Acting;

use Tests\Dashboard\Visitor;
use Tests\Support\App;

abstract class BatchTestCase extends ActingTestCase
{
    protected static function batch(App $app, string $jobs): string
    {
        return self::with(
            $app,
            "return Bus::batch({$jobs})->name('Import')->onQueue('imports')->allowFailures()->dispatch()->id",
        );
    }

    /** As `queen:batches` will give it after so many seconds. */
    protected static function judged(App $app, string $id, int $later = 0): array
    {
        return $app->run("
            Illuminate\\Support\\Carbon::setTestNow(now()->addSeconds({$later}));
            Artisan::call('queen:batches {$id} --json');

            return json_decode(Artisan::output())->batches[0];
        ");
    }

    /** After a rest, the verdict, the command and both pages tell the same story. */
    protected function stalled(App $app, string $id, string $state, string $cause): array
    {
        self::judged($app, $id);
        $batch = self::judged($app, $id, later: 400);
        $condition = $batch['condition'];
        [$finding] = self::findings($app, 'stalled_batch', later: 400);
        $this->assertSame([$state, $state, $cause, null], [
            $batch['state'],
            $condition['state'],
            $condition['cause'],
            $batch['seconds_left'],
        ]);
        $this->assertSame([$id, $cause, $condition['cure']], [
            $finding['subject'],
            $finding['cause'],
            $finding['cure'],
        ]);

        $app->write(
            'routes/web.php',
            '<?php Illuminate\Support\Carbon::setTestNow(app()->runningInConsole() ? null : now()->addSeconds(400));',
        );
        $visitor = (new Visitor($app->serve()))->get("/queen/batches/batch?id={$id}");
        $this->assertSame($cause, $visitor->attribute('#stall section', 'data-cause'));
        $this->assertSame($condition['label'], $visitor->get('/queen/batches')->text('#batches tbody .badge'));

        return $batch;
    }

    /**
     * Runs each command of its cure. The options are for those that ask first or never end.
     *
     * @return list<string> What each printed.
     */
    protected static function follow(App $app, array $batch, string ...$options): array
    {
        preg_match_all('/php artisan (.+)/', $batch['condition']['cure'], $found);

        return array_map(static fn(string $command): string => $app
            ->artisan(...explode(' ', $command), ...str_starts_with($command, 'queen:history') ? [] : $options)
            ->succeeded()
            ->output(), $found[1]);
    }

    /** @param list<int> $ran Each job that has run, as often as it has. */
    protected function assertEnded(App $app, string $id, string $state, array $ran): void
    {
        $this->assertSame($state, self::judged($app, $id)['state']);
        $this->assertSame([], self::findings($app, 'stalled_batch', later: 400));
        $this->assertEqualsCanonicalizing($ran, array_map(intval(...), explode("\n", trim($app->read('storage/ran')))));
    }
}
