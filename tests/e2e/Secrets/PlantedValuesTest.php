<?php

declare(strict_types=1);

namespace Tests\Secrets;

use Tests\Support\App;

final class PlantedValuesTest extends SecretsTestCase
{
    private const ADA = 'App\Secrets\Subscriber:planted.ada@example.com';

    private const PATIENT = 'App\Secrets\Subscriber:planted-7';

    private const STRIPE = 'stripe:sk_live_planted123';

    private const DISPATCH = <<<'PHP'
        Schema::create('subscribers', fn ($table) => $table->string('id')->primary());
        $keys = ['planted.ada@example.com', 'plantedZk8qXw3Jv7Lp0Rt5Ym2Bn9Hc4Fd6Gs1Ax', 'planted-7', 'planted-8'];
        [$ada, $invited, $patient, $gone] = array_map(fn ($id) => App\Secrets\Subscriber::create(['id' => $id]), $keys);
        App\Secrets\Greet::dispatch($ada);
        App\Secrets\Greet::dispatch($invited);
        dispatch(new App\Tags\TaggedJob(['stripe:sk_live_planted123', 'order:4711'], 'throw'));
        // As another package tags a job.
        Queue::pushRaw(json_encode(['tags' => ['planted.raw@example.com'], 'uuid' => (string) Str::uuid()]
            + App\Tags\Queued::lastPayload()));

        $before = DB::table('jobs')->max('id');
        App\Secrets\EncryptedJob::dispatch($patient);
        App\Secrets\EncryptedJob::dispatch($gone);
        $gone->delete();
        Event::listen('admitted', App\Secrets\EncryptedListener::class);
        event('admitted', [$patient]);
        Mail::queue(new App\Secrets\EncryptedMail($patient));
        $patient->notify(new App\Secrets\EncryptedNotification());
        $encrypted = DB::table('jobs')->where('id', '>', $before)->pluck('payload');

        $login = ['user' => ['password' => 'two planted']];
        ob_start();
        var_dump($login);
        $complaints = [
            ob_get_clean(),
            http_build_query($login),
            json_encode(['X-Api-Key' => ['planted']]),
            json_encode(json_encode($login)),
            json_encode($login, JSON_HEX_QUOT),
            e(json_encode($login)),
            urlencode(json_encode($login)),
            var_export($login, true),
            print_r($login, true),
            serialize($login),
            (new Symfony\Component\Process\Process(['sshpass', '-p', "it's planted", 'ssh']))->getCommandLine(),
        ];
        array_map(fn ($complaint) => App\Secrets\Greet::dispatch(null, $complaint), $complaints);
        App\Secrets\Closures::fail();
        App\Secrets\Closures::hang();

        return $encrypted;
        PHP;

    public function testNothingThatJobsCarryOrSayIsStoredOrShownAndAllIsStillFound(): void
    {
        $app = $this->app([
            'QUEEN_MONITOR_LOG_CHANNEL' => 'jobs',
            'QUEEN_NOTIFY_MAIL' => 'ops@example.com',
            'MAIL_MAILER' => 'log',
            'MAIL_LOG_CHANNEL' => 'jobs',
            'QUEEN_METRICS_ENABLED' => 'true',
            'QUEEN_METRICS_TOKEN' => self::METRICS_TOKEN,
            'CACHE_STORE' => 'file',
        ])->write('config/logging.php', <<<'PHP'
            <?php return ['channels' => ['jobs' => ['driver' => 'single', 'path' => storage_path('logs/jobs.log')]]];
            PHP);
        $output = ['add' => $app->artisan('queen:tags', 'add', self::ADA)->succeeded()->text()];
        [$shown] = $app->json('queen:tags')['monitored'];
        $this->assertMatchesRegularExpression('/^App.Secrets.Subscriber:\[hidden:\w{20}\]$/', $shown);

        $encrypted = $app->run(self::DISPATCH);
        $this->assertCount(5, $encrypted);
        $this->assertDoesNotMatchRegularExpression('/planted|Subscriber/', implode("\n", $encrypted));

        $worker = $app->start('queue:work', '--sleep=0', '--timeout=0');
        $hanging = self::placeOf($app, '// hangs');
        $this->eventually(static fn() => str_contains(
            $app->json('queen:workers')['workers'][0]['call']['place'] ?? '',
            $hanging,
        ), 180);
        $output += $this->printed($app, ['queen:workers']);
        // A kill takes the samples that have not been handed over yet.
        $this->eventually(static fn() => $app->artisan('queen:profile', 'Closure', '--format=folded')->exitCode === 0);
        $worker->kill();
        // With the journal and the last stack, which the next command clears away.
        $output += $this->stored($app);

        $places = array_column($app->json('queen:history', '--class=Closure')['attempts'], 'place');
        $this->assertContains(self::placeOf($app, '// throws'), $places);
        $this->assertContains(self::placeOf($app, '// mistyped'), $places);
        // A batch's callback is not taken for the closure whose job it ran in.
        $this->assertContains(self::placeOf($app, '->then('), $places);

        $this->assertSame(['Greet'], $this->classesFound($app, self::ADA));
        $this->assertSame(['Greet'], $this->classesFound($app, 'planted.ada@example.com'));
        $this->assertSame(['Greet'], $this->classesFound($app, "--tag={$shown}"));
        $this->assertSame(['TaggedJob'], $this->classesFound($app, self::STRIPE));
        $this->assertSame(['TaggedJob'], $this->classesFound($app, 'planted.raw@example.com'));
        $this->assertSame(
            ['EncryptedJob', 'EncryptedListener', 'EncryptedMail', 'EncryptedNotification'],
            $this->classesFound($app, '--tag=' . self::PATIENT),
        );
        $this->assertCount(1, $app->json('queen:tags', 'show', self::ADA)['jobs']);
        $this->assertCount(1, $app->json('queen:tags', 'show', $shown)['jobs']);

        $failed = $app->run('return DB::table("failed_jobs")->where("payload", "like", "%Closure%")->value("uuid")');
        $output['silence'] = $app
            ->artisan('queen:silence', '--class=Other', '--for=1h', '--reason=ask planted.bob@example.com')
            ->succeeded()
            ->text();
        $output['export'] = $app->artisan('queen:profile', 'Closure', '--format=folded')->succeeded()->text();
        $output += $this->printed($app, [
            'queen:check',
            'queen:status',
            'queen:alerts',
            'queen:failures',
            'queen:history',
            'queen:failed',
            'queen:batches',
            'queen:profile Closure',
            'queen:tags show ' . self::ADA,
        ]);
        $output += $this->served($app, '/jobs/class?name=Closure', "/failed/arguments?id={$failed}");
        $stored = $this->stored($app);

        $this->assertNothingPlantedIn($output);
        $this->assertNothingPlantedIn($stored);
        // The search does see into each place: the job log, a mail, the history, and the store's packed values.
        $this->assertMatchesRegularExpression(
            '/order:4711.*x App.Secrets.Greet/s',
            $app->read('storage/logs/jobs.log'),
        );
        $this->assertStringContainsString('order:4711', self::joined($stored, 'history.sqlite'));
        $this->assertStringContainsString('Card declined', self::joined($stored, 'monitor.sqlite'));
        $this->assertStringContainsString('Import for [hidden]', $output['/batches']);

        $key = $app->run('return config("app.key")');
        $app->env(['APP_KEY' => 'base64:' . base64_encode(random_bytes(32)), 'APP_PREVIOUS_KEYS' => $key]);
        $app->run(
            'App\Secrets\EncryptedJob::dispatch(App\Secrets\Subscriber::find("planted.ada@example.com"))->onQueue("later")',
        );
        $app->work('--queue=later')->succeeded();

        $this->assertSame(['EncryptedJob', 'Greet'], $this->classesFound($app, self::ADA));
        $this->assertCount(2, $app->json('queen:tags', 'show', self::ADA)['jobs']);
        $this->assertSame([], $app->json('queen:tags', 'remove', self::ADA)['monitored']);
    }

    private function classesFound(App $app, string $search): array
    {
        $classes = array_column($app->json('queen:history', $search)['attempts'], 'class');
        $classes = array_unique(preg_replace('/.*\\\\/', '', $classes));
        sort($classes);

        return $classes;
    }

    private static function placeOf(App $app, string $comment): string
    {
        $file = 'app/Secrets/Closures.php';

        return "{$file}:" . (substr_count(strstr($app->read($file), $comment, true), "\n") + 1);
    }

    private static function joined(array $stored, string $name): string
    {
        return implode('', array_filter($stored, static fn($path) => str_contains($path, $name), ARRAY_FILTER_USE_KEY));
    }
}
