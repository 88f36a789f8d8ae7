<form method="post" class="{{ $change }}" id="{{ $change }}-{{ $id }}" action="{{ $address->to("alerts/{$change}") }}" @isset($question) data-confirm="{{ $question }}" @endisset>
    @include('queen-monitor::dashboard.parts.form-tokens')
    <input type="hidden" name="id" value="{{ $id }}">
    <button>{{ $label }}</button>
</form>
