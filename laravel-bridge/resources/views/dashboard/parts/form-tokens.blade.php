{{-- Every form that posts begins with these. `_once` makes the form act once, however often it is sent. --}}
@csrf
<input type="hidden" name="_once" value="{{ bin2hex(random_bytes(12)) }}">
